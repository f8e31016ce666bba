import type { Time } from "../history/time.js";
import type { RankerName } from "../ranking/ranker.js";
import type { Sql } from "./database/database.js";

export async function findModel(sql: Sql, repositoryId: number, ranker: RankerName): Promise<unknown> {
  const [row] = await sql<{ model: unknown }>("select model from models where repository_id = $1 and ranker = $2", [
    repositoryId,
    ranker,
  ]);
  return row?.model;
}

/** Stores the result of tuning. If `model` is undefined, the repository goes back to the shipped weights. */
export async function saveTuning(
  sql: Sql,
  repositoryId: number,
  tuning: { ranker: RankerName; model: unknown; at: Time },
): Promise<void> {
  await sql(
    `with dropped as (delete from models where repository_id = $1 and $3::json is null),
       kept as (
         insert into models select $1, $2, $3 where $3 is not null
         on conflict (repository_id) do update set ranker = $2, model = $3
       )
     update repositories set tuned_at = $4 where id = $1`,
    [repositoryId, tuning.ranker, JSON.stringify(tuning.model) ?? null, new Date(tuning.at)],
  );
}
