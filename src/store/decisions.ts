import type { Login } from "../history/types.js";
import type { DecisionRecord, LoggedDecision } from "../policy/review-state/decision-log.js";
import type { Database, Sql } from "./database/database.js";

export interface PullKey {
  repositoryId: number;
  number: number;
}

export type StoredDecision = LoggedDecision & PullKey;

const PICKS_LOCK = 1;
const COLUMNS = `id, repository_id as "repositoryId", number, occasion as trigger, mode, goal, made_at as "madeAt", decision, completed`;

/** Runs `work` while no other replica is picking in this organisation, so that each pick sees the load of the last. */
export function whilePicking<Result>(
  database: Database,
  installationId: number,
  work: (sql: Sql) => Promise<Result>,
): Promise<Result> {
  return database.transaction(async (sql) => {
    await sql("select pg_advisory_xact_lock($1, hashtext($2))", [PICKS_LOCK, installationId]);
    return work(sql);
  });
}

/**
 * Stores a decision, replacing any earlier one for the same trigger. Candidates who are not in `people` are left out.
 */
export async function saveDecision(
  sql: Sql,
  installationId: number,
  record: DecisionRecord & PullKey,
): Promise<StoredDecision> {
  const { candidates, picks, unconstrainedPicks, replacements } = record.decision;
  const named = "people" in record.goal ? record.goal.people : [];
  const ids = await findIds(sql, [...candidates.map(({ login }) => login), ...named]);
  // An erased person can still be requested on GitHub, so the bot may replace them. They are stored as `ghost`.
  const stored = (login: Login): Login => (ids.has(login) ? login : "ghost");
  const withId = <Person extends { login: Login }>(person: Person): Person & { id?: number } => ({
    ...person,
    id: ids.get(person.login),
  });
  const goal = "people" in record.goal ? { ...record.goal, people: named.map(stored) } : record.goal;
  const decision = {
    ...record.decision,
    candidates: candidates.filter(({ login }) => ids.has(login)).map(withId),
    picks: picks.map(withId),
    unconstrainedPicks: unconstrainedPicks?.filter(({ login }) => ids.has(login)).map(withId),
    replacements: replacements?.map((replacement) => ({ ...withId(replacement), login: stored(replacement.login) })),
  };
  const madeAt = new Date(record.madeAt);
  const [row] = await sql<{ id: number }>(
    `insert into decisions (repository_id, number, occasion, mode, goal, made_at, decision)
     values ($1, $2, $3, $4, $5, $6, $7)
     on conflict (repository_id, number, occasion) do update set mode = $4, decision = $7 returning id`,
    [record.repositoryId, record.number, record.trigger, record.mode, goal, madeAt, decision],
  );
  await sql(
    `with dropped as (delete from picks where decision_id = $1 and person_id <> all($2))
     insert into picks select $1, unnest($2::bigint[]), $3, $4, $5 on conflict do nothing`,
    [
      row!.id,
      decision.picks.flatMap((pick) => pick.id ?? []),
      installationId,
      madeAt,
      record.mode === "shadow" ? record.repositoryId : null,
    ],
  );
  if (record.goal.isExtra) {
    const asked = record.goal.kind === "request-again" ? named : picks.map(({ login }) => login);
    await sql(
      `with dropped as (delete from extra_requests where decision_id = $1 and person_id <> all($2))
       insert into extra_requests select $1, unnest($2::bigint[]), $3, $4 on conflict do nothing`,
      [row!.id, asked.flatMap((login) => ids.get(login) ?? []), installationId, madeAt],
    );
  }
  return { ...record, decision: { ...decision, replacements }, id: row!.id, completed: false };
}

async function findIds(sql: Sql, logins: readonly Login[]): Promise<Map<Login, number>> {
  const rows = await sql<{ login: Login; id: number }>("select login, id from people where lower(login) = any($1)", [
    logins.map((login) => login.toLowerCase()),
  ]);
  return new Map(rows.map((row) => [row.login, row.id]));
}

export async function completeDecision(sql: Sql, id: number): Promise<void> {
  await sql("update decisions set completed = true where id = $1", [id]);
}

/** Returns a pull request's decisions, completed or not, oldest first. */
export function listDecisions(sql: Sql, pull: PullKey): Promise<StoredDecision[]> {
  return sql<StoredDecision>(`select ${COLUMNS} from decisions where repository_id = $1 and number = $2 order by id`, [
    pull.repositoryId,
    pull.number,
  ]);
}

/** Returns the completed decisions of several pull requests, oldest first. */
export async function listCompletedDecisions(
  sql: Sql,
  repositoryId: number,
  numbers: readonly number[],
): Promise<StoredDecision[]> {
  if (numbers.length === 0) return [];
  return sql<StoredDecision>(
    `select ${COLUMNS} from decisions where repository_id = $1 and number = any($2) and completed order by id`,
    [repositoryId, numbers],
  );
}

export async function discardDecision(sql: Sql, id: number): Promise<void> {
  await sql("delete from decisions where id = $1", [id]);
}
