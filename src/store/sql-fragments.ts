/** Ties a row of another table to the `pull_requests` row that the query calls `pull`. */
export const OF_PULL: string = "repository_id = pull.repository_id and number = pull.number";

/** Selects the columns of a `PullKey`. */
export const PULL_KEY: string = `repository_id as "repositoryId", number`;

/** Returns SQL that converts a timestamp to epoch milliseconds, for use inside JSON. */
export function milliseconds(time: string): string {
  return `(date_part('epoch', ${time}) * 1000)::bigint`;
}
