import { byOpening } from "../history/opening-order.js";
import type { PullSnapshot } from "../history/snapshot.js";
import { rewriteLogins } from "../history/spellings.js";
import type { Login, PullRequest } from "../history/types.js";

/** Returns the pull requests with only the history file's fields, oldest first. */
export function toHistory(snapshots: readonly PullSnapshot[]): PullRequest[] {
  return snapshots.toSorted(byOpening).map(toPull);
}

/** Changes the snapshots so that each person has one login: the one in `present`, or else the latest that was seen. */
export function followRenames(
  snapshots: readonly PullSnapshot[],
  present: ReadonlyMap<Login, number> = new Map(),
): void {
  const latest = new Map<number, Login>();
  for (const { accounts } of snapshots.toSorted((first, second) => first.fetchedAt - second.fetchedAt)) {
    for (const { id, login } of accounts) latest.set(id, login);
  }
  for (const [login, id] of present) latest.set(id, login);
  for (const snapshot of snapshots) {
    const renamed = snapshot.accounts.filter(({ id, login }) => latest.get(id) !== login);
    if (renamed.length === 0) continue;
    const logins = new Map(renamed.map(({ id, login }) => [login, latest.get(id)!]));
    const respell = (login: Login): Login => logins.get(login) ?? login;
    rewriteLogins(snapshot, respell);
    for (const event of [...snapshot.timeline, ...snapshot.branchCommits]) {
      event.by = respell(event.by);
      if ("reviewer" in event) event.reviewer = respell(event.reviewer);
    }
  }
}

function toPull(snapshot: PullSnapshot): PullRequest {
  const { number, author, createdAt, files, laterFiles, title, lines, labels, baseBranch, renames } = snapshot;
  const { fileLines, closedAt, merged, mergedBy, reverts } = snapshot;
  const withoutId = <Event>({ id: _id, ...event }: Event & { id: string }): Omit<Event & { id: string }, "id"> => event;
  return {
    ...{ number, author, createdAt, title, lines, labels, baseBranch, files, laterFiles, renames, fileLines },
    commits: snapshot.commits.map(withoutId),
    reviews: snapshot.reviews.map(({ by, at, state }) => ({ by, at, state })),
    comments: snapshot.comments.map(withoutId),
    reviewComments: snapshot.reviewComments.map(withoutId),
    requests: snapshot.requests.map(({ by, reviewer, at, removedAt }) => ({ by, reviewer, at, removedAt })),
    ...{ closedAt, merged, mergedBy, reverts },
    draft: snapshot.draft || undefined,
  };
}
