import { GHOST, nameKey } from "./people.js";
import type { Login, PullRequest } from "./types.js";

/** Rewrites every login, in place, to the spelling that the history uses most often, without a leading @. */
export function unifySpellings(pulls: readonly PullRequest[]): void {
  const uses = new Map<string, number>();
  const countUse = (typed: string): Login => {
    uses.set(typed, (uses.get(typed) ?? 0) + 1);
    return typed;
  };
  for (const pull of pulls) rewriteLogins(pull, countUse);

  const spellingByKey = new Map<string, Login>([[GHOST, GHOST]]);
  const spellings = new Map<string, Login>();
  const commonestFirst = [...uses].sort((first, second) => second[1] - first[1] || (first[0] < second[0] ? 1 : -1));
  for (const [typed] of commonestFirst) {
    const key = nameKey(typed);
    if (!spellingByKey.has(key)) spellingByKey.set(key, typed.replace(/^@/, ""));
    spellings.set(typed, spellingByKey.get(key)!);
  }
  for (const pull of pulls) rewriteLogins(pull, (typed) => spellings.get(typed)!);
}

export function rewriteLogins(pull: PullRequest, rewrite: (login: Login) => Login): void {
  pull.author = rewrite(pull.author);
  if (pull.mergedBy) pull.mergedBy = rewrite(pull.mergedBy);
  for (const events of [pull.commits, pull.reviews, pull.comments, pull.reviewComments, pull.requests ?? []]) {
    for (const event of events) event.by = rewrite(event.by);
  }
  for (const request of pull.requests ?? []) request.reviewer = rewrite(request.reviewer);
  if (pull.people) {
    pull.people = Object.fromEntries(Object.entries(pull.people).map(([login, profile]) => [rewrite(login), profile]));
  }
}
