import type { PullSnapshot } from "../../history/snapshot.js";
import { rewriteLogins } from "../../history/spellings.js";
import type { PullRequest } from "../../history/types.js";

/** Only the history file's fields, with each person under the login that they were last seen with. */
export function toHistory(snapshots: readonly PullSnapshot[]): PullRequest[] {
  const oldestFirst = snapshots.toSorted((first, second) => first.fetchedAt - second.fetchedAt);
  const latestLogins = new Map(oldestFirst.flatMap(({ accounts }) => accounts.map(({ id, login }) => [id, login])));
  return snapshots.map((snapshot) => {
    const pull = toPull(snapshot);
    const renamed = new Map(snapshot.accounts.map(({ id, login }) => [login, latestLogins.get(id)!]));
    rewriteLogins(pull, (login) => renamed.get(login) ?? login);
    return pull;
  });
}

function toPull(snapshot: PullSnapshot): PullRequest {
  const { number, author, createdAt, files, laterFiles, title, lines, labels, baseBranch, renames } = snapshot;
  const { closedAt, merged, mergedBy } = snapshot;
  const withoutId = <Event>({ id: _id, ...event }: Event & { id: string }): Omit<Event & { id: string }, "id"> => event;
  return {
    ...{ number, author, createdAt, title, lines, labels, baseBranch, files, laterFiles, renames },
    commits: snapshot.commits.map(withoutId),
    reviews: snapshot.reviews.map(withoutId),
    comments: snapshot.comments.map(withoutId),
    reviewComments: snapshot.reviewComments.map(withoutId),
    requests: snapshot.requests.map(({ by, reviewer, at, removedAt }) => ({ by, reviewer, at, removedAt })),
    ...{ closedAt, merged, mergedBy },
    draft: snapshot.draft || undefined,
  };
}
