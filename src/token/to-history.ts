import { byOpening } from "../history/opening-order.js";
import type { Account, PullSnapshot } from "../history/snapshot.js";
import { rewriteLogins } from "../history/spellings.js";
import type { PullRequest } from "../history/types.js";

/** Only the history file's fields, oldest first, with each person under their `present` login, or else their last. */
export function toHistory(snapshots: readonly PullSnapshot[], present: readonly Account[] = []): PullRequest[] {
  const oldestFirst = snapshots.toSorted((first, second) => first.fetchedAt - second.fetchedAt);
  const sightings = [...oldestFirst.flatMap(({ accounts }) => accounts), ...present];
  const latestLogins = new Map(sightings.map(({ id, login }) => [id, login]));
  return snapshots.toSorted(byOpening).map((snapshot) => {
    const pull = toPull(snapshot);
    const renamed = snapshot.accounts.filter(({ id, login }) => latestLogins.get(id) !== login);
    const logins = new Map(renamed.map(({ id, login }) => [login, latestLogins.get(id)!]));
    if (logins.size > 0) rewriteLogins(pull, (login) => logins.get(login) ?? login);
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
