import type { Sql } from "./database/database.js";

/** Whether GitHub kept only one of several reviewers when the bot last asked for several in this repository. */
export async function takesOneReviewer(sql: Sql, repositoryId: number): Promise<boolean> {
  return (await sql("select from one_reviewer_repositories where repository_id = $1", [repositoryId])).length > 0;
}

export async function saveTakesOneReviewer(sql: Sql, repositoryId: number, takesOne: boolean): Promise<void> {
  await sql(
    takesOne
      ? "insert into one_reviewer_repositories values ($1) on conflict do nothing"
      : "delete from one_reviewer_repositories where repository_id = $1",
    [repositoryId],
  );
}
