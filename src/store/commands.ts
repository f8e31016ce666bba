import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";
import type { PullKey } from "./decisions.js";

export interface CommandRecord extends PullKey {
  trigger: string;
  byInsider: boolean;
  at: Time;
}

export async function isAnswered(sql: Sql, repositoryId: number, trigger: string): Promise<boolean> {
  const rows = await sql("select from commands where repository_id = $1 and occasion = $2 and answered", [
    repositoryId,
    trigger,
  ]);
  return rows.length > 0;
}

/**
 * Records a command and returns true, unless its pull request or repository has reached its limit since `limits.since`.
 * Commands by the author and collaborators are counted separately, so that a stranger cannot use up their share. A
 * command that was admitted once is admitted again, so that a retry can finish it.
 */
export async function admitCommand(
  sql: Sql,
  command: CommandRecord,
  limits: { perPull: number; perRepository: number; since: Time },
): Promise<boolean> {
  const { repositoryId, trigger, number, byInsider, at } = command;
  const rows = await sql(
    `insert into commands select $1, $2, $3, $4, $5
     where exists (select from commands where repository_id = $1 and occasion = $2) or (
       select count(*) filter (where number = $3) < $7 and count(*) < $8 from commands
       where repository_id = $1 and by_insider = $4 and at > $6
     )
     on conflict (repository_id, occasion) do update set by_insider = $4 returning 1`,
    [
      repositoryId,
      trigger,
      number,
      byInsider,
      new Date(at),
      new Date(limits.since),
      limits.perPull,
      limits.perRepository,
    ],
  );
  return rows.length > 0;
}

export async function markAnswered(sql: Sql, repositoryId: number, trigger: string): Promise<void> {
  await sql("update commands set answered = true where repository_id = $1 and occasion = $2", [repositoryId, trigger]);
}
