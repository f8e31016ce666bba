import { isPersonIn } from "./people.js";
import type { Activity, Commit, PullRequest } from "./types.js";

/** A commit with this many files is a rename or a reformat, and says nothing about what its author knows. */
export const BULK_FILE_COUNT: number = 100;

/**
 * Applies the MIRRec paper's cleaning rules. It drops events after the merge, events by bots and deleted accounts, bulk
 * commits, and the author's own reviews. The other events are the same objects, oldest first. A pull request that a bot
 * opened keeps its author, since it needs reviewers too.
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
