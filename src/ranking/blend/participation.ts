import type { Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";

/** What one person, other than the author, did on one pull request. */
export interface Participation {
  login: Login;
  /** The time of their first review, if they gave one. */
  reviewedAt: Time | undefined;
  lastSeenAt: Time;
  /** Inline and conversation comments together. */
  comments: number;
}

/** Everyone who reviewed or commented on a pull request, its author aside. */
export function participationIn(pull: PullRequest): Participation[] {
  const people = new Map<Login, Participation>();
  for (const events of [pull.reviews, pull.comments, pull.reviewComments]) {
    for (const { by, at } of events) {
      if (by === pull.author) continue;
      if (!people.has(by)) {
        people.set(by, { login: by, reviewedAt: undefined, lastSeenAt: at, comments: 0 });
      }
      const person = people.get(by)!;
      person.lastSeenAt = Math.max(person.lastSeenAt, at);
      if (events === pull.reviews) person.reviewedAt ??= at;
      else person.comments++;
    }
  }
  return [...people.values()];
}
