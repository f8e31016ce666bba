import { isPersonIn } from "./people.js";
import type { Activity, Commit, PullRequest } from "./types.js";

/** A commit this wide is a rename or a reformat, and says nothing about what its author knows. */
export const BULK_FILE_COUNT: number = 100;

/**
 * MIRRec's cleaning rules. Pull requests that bots open stay, since they need reviewers too.
 * Surviving events keep their identity and come out in time order.
 */
export function cleanPull<Pull extends PullRequest>(pull: Pull): Pull {
  const mergedAt = pull.merged ? (pull.closedAt ?? Infinity) : Infinity;
  // `filter` leaves spare room in every list, which adds up over a history. `toSorted` leaves none.
  const valid = <Event extends Activity>(events: Event[], counts?: (event: Event) => boolean): Event[] =>
    events
      .filter((event) => event.at <= mergedAt && isPersonIn(pull, event.by) && (counts?.(event) ?? true))
      .toSorted(byTimeThenPerson);
  return {
    ...pull,
    commits: valid(pull.commits, (commit) => !isBulk(commit)),
    reviews: valid(pull.reviews, (review) => review.by !== pull.author),
    comments: valid(pull.comments),
    reviewComments: valid(pull.reviewComments),
  };
}

function isBulk(commit: Commit): boolean {
  return (commit.fileCount ?? 0) >= BULK_FILE_COUNT;
}

export function byTimeThenPerson(first: Activity, second: Activity): number {
  return first.at - second.at || (first.by < second.by ? -1 : Number(first.by > second.by));
}
