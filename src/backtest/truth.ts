import { isPersonIn, peopleIn } from "../history/people.js";
import type { Login, PullRequest } from "../history/types.js";

/**
 * Returns who reviewed an uncleaned pull request. A review after the merge counts, since that person was a fair pick.
 */
export function actualReviewers(pull: PullRequest): Login[] {
  return [...peopleIn(pull.reviews)].filter((login) => login !== pull.author && isPersonIn(pull, login));
}

export function isScored(pull: PullRequest): boolean {
  return pull.files.length > 0 && actualReviewers(pull).length > 0;
}
