// People who come first because of another pull request: the one that this reverts, or the one below it in a stack.
import { peopleIn } from "../../history/people.js";
import type { PullRequest } from "../../history/types.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import { requestedPrompter } from "../authors.js";
import type { Config } from "../config/schema.js";
import { type LoginSet, loginSetOf } from "../name-resolver.js";
import { approversOn } from "../turns.js";
import type { PickBasis, Situation } from "../types.js";

export interface RelatedPeople {
  members: LoginSet;
  basis: PickBasis;
}

/** Returns the sets of people in the order in which they are asked. For most pull requests it is empty. */
export function relatedPeople(index: HistoryIndex, config: Config, situation: Situation): RelatedPeople[] {
  return [...peopleOfReverted(index, config, situation), ...reviewersBelow(index, situation)];
}

function peopleOfReverted(index: HistoryIndex, config: Config, { pull }: Situation): RelatedPeople[] {
  const reverted = pull.reverts === undefined ? undefined : index.get(pull.reverts);
  if (!reverted) return [];
  const { number } = reverted;
  const author = requestedPrompter(config, reverted) ?? reverted.author;
  return [
    { members: loginSetOf([author]), basis: { kind: "revert", number, role: "author" } },
    { members: loginSetOf(approversOn(reverted)), basis: { kind: "revert", number, role: "approver" } },
  ];
}

/**
 * Returns the reviewers of the pull request that this one is stacked on. A branch such as `develop` can have an open
 * pull request without being part of a stack. It is recognised by other authors' pull requests into it, or by ones that
 * were merged into it before its own was opened.
 */
function reviewersBelow(index: HistoryIndex, { pull, reviewers }: Situation): RelatedPeople[] {
  const below = reviewers.stackedOn === undefined ? undefined : index.get(reviewers.stackedOn);
  if (!below) return [];
  const showsIntegration = ({ baseBranch, author, merged, closedAt = Infinity }: PullRequest): boolean =>
    baseBranch === pull.baseBranch && (author !== pull.author || (merged === true && closedAt < below.createdAt));
  if (index.pulls.some(showsIntegration)) return [];
  const requested = (below.requests ?? []).filter(({ removedAt }) => removedAt === undefined);
  const members = loginSetOf([...requested.map(({ reviewer }) => reviewer), ...peopleIn(below.reviews)]);
  return [{ members, basis: { kind: "stack", number: below.number } }];
}
