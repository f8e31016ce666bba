import type { Time } from "../history/time.js";
import type { Sql } from "./database/database.js";

export const MAX_MESSAGE_LENGTH: number = 300;

export async function saveFailure(
  sql: Sql,
  repositoryId: number,
  failure: { at: Time; job: string; message: string },
): Promise<void> {
  await sql("insert into failures select id, $2, $3, left($4, $5) from repositories where id = $1", [
    repositoryId,
    new Date(failure.at),
    failure.job,
    failure.message,
    MAX_MESSAGE_LENGTH,
  ]);
}
