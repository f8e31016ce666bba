// Which of the config's `rules` apply to a pull request.

import { presentAndFormerPaths } from "../history/paths.js";
import type { Login, PullRequest } from "../history/types.js";
import { baseBranchAmong, labelAmong } from "./conditions.js";
import { type Config, highestBareCount, type Rule } from "./config/schema.js";
import { linesThatCount } from "./ignored-files.js";
import type { NameResolver } from "./name-resolver.js";
import { selectingPatterns } from "./patterns/path-filter.js";
import type { RuleMatch } from "./types.js";

export interface ApplyingRule {
  rule: Rule;
  /** The rule's index in `config.rules`. */
  position: number;
  match: RuleMatch;
}

/** Returns the rules whose conditions all hold, in the config's order. `minLines` fails if the size is unknown. */
export function applyingRules(
  config: Config,
  pull: PullRequest,
  resolver: NameResolver,
  prompter?: Login,
): ApplyingRule[] {
  const openers = prompter ? [pull.author, prompter] : [pull.author];
  const patterns = selectingPatterns(
    config.rules.map((rule) => rule.paths),
    presentAndFormerPaths(pull),
  );
  const lines = config.rules.some((rule) => rule.minLines !== undefined) ? linesThatCount(config, pull) : NaN;
  return config.rules.flatMap((rule, position) => {
    const { paths, authors, labels, baseBranches, minLines } = rule;
    const match: RuleMatch = {};
    // A rule for every pull request also holds for one that changes no files.
    if (paths.join() !== "*") match.pattern = patterns[position];
    if (authors) match.author = openers.find((login) => resolver.namesAuthor(authors, login));
    if (labels) match.label = labelAmong(labels, pull.labels);
    if (baseBranches) match.baseBranch = baseBranchAmong(baseBranches, pull);
    if (minLines !== undefined) match.minLines = lines >= minLines ? minLines : undefined;
    const met = Object.values(match);
    return met.includes(undefined) ? [] : [{ rule, position, match: met.length > 0 ? match : { pattern: "*" } }];
  });
}

/**
 * Returns how many people should be reviewing. That is the config's `count`, unless a rule that applies and names no
 * reviewers has a higher one. A rule raises it no further than `maxReviewers`.
 */
export function wantedCount(config: Config, applying: readonly ApplyingRule[]): number {
  const raised = Math.min(highestBareCount(applying.map(({ rule }) => rule)), config.maxReviewers);
  return Math.max(config.count, raised);
}
