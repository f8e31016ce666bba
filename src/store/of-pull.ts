/** Ties a row of another table to the `pull_requests` row that the query calls `pull`. */
export const OF_PULL: string = "repository_id = pull.repository_id and number = pull.number";

/** Selects the columns of a `PullKey`. */
export const PULL_KEY: string = `repository_id as "repositoryId", number`;
