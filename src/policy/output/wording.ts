// Words for the parts of a decision: evidence, why someone was picked or excluded, skips and warnings.

import type { Evidence } from "../../ranking/evidence-types.js";
import type { Exclusion, PickBasis, RuleMatch, Skip, Warning } from "../types.js";
import type { Redacted } from "./redact.js";

/** How a medium marks things up. Every piece of text that a user wrote goes through `code`. */
export interface Style {
  code(text: string): string;
  pull(number: number): string;
}

export const PLAIN: Style = { code: (text: string) => text, pull: (number: number) => `#${number}` };

const PATH_VERBS = { "reviewed-path": "reviewed", "authored-path": "wrote", "commented-path": "commented on" };

/** Returns a phrase to follow a person's name: "reviewed 6 of the last 9 changes to src/db/: #812, #798". */
export function describeEvidence(evidence: Redacted<Evidence>, style: Style = PLAIN): string {
  const pathName = (path: string): string => (path === "" ? "this repository" : style.code(path));
  const examples = (pulls: number[]): string =>
    pulls.length > 0 ? `: ${pulls.map((number) => style.pull(number)).join(", ")}` : "";
  switch (evidence.kind) {
    case "reviewed-path":
    case "authored-path":
    case "commented-path":
      return `${PATH_VERBS[evidence.kind]} ${share(evidence, "change")} to ${pathName(evidence.path)}${examples(evidence.pulls)}`;
    case "reviewed-author":
      return `reviewed ${share(evidence, "pull request")} by this author${examples(evidence.pulls)}`;
    case "committed-path":
      return `made ${evidence.count === 1 ? "a commit" : `${evidence.count} commits`} to ${pathName(evidence.path)}`;
    case "committed-here":
      return "has commits in this pull request";
    case "code-owner":
      return `is a code owner of ${pathName(evidence.path)}`;
    case "maintainer":
      return "maintains this repository";
    case "reviews-in-organisation":
      return "reviews elsewhere in this organisation";
  }
}

function share({ count, outOf }: { count: number; outOf: number }, noun: string): string {
  return outOf === 1 ? `the last ${noun}` : `${count} of the last ${outOf} ${noun}s`;
}

/** Returns why someone was picked, as a phrase such as "picked for the team backend". */
export function describeBasis(basis: Redacted<PickBasis>, style: Style = PLAIN): string {
  switch (basis.kind) {
    case "rank":
      return "among the best matches who are available";
    case "coverage":
      return `covers ${style.code(basis.path)}`;
    case "team":
      return basis.secret ? "picked for a team" : `picked for the team ${style.code(basis.team)}`;
    case "rule":
      return `picked by ${describeRule(basis, style)}`;
    case "owner":
      return "picked as a code owner";
    case "stack":
      return `reviews ${style.pull(basis.number)}, which this is based on`;
    case "revert":
      return `${basis.role === "author" ? "wrote" : "approved"} ${style.pull(basis.number)}, which this reverts`;
    case "learner":
      return `added to learn ${basis.path === "" ? "this code" : style.code(basis.path)}`;
    case "fallback":
      return "a fallback reviewer";
  }
}

function describeRule({ pattern, author, label, baseBranch, minLines }: RuleMatch, style: Style): string {
  if (pattern === "*") return "a rule for every pull request";
  const conditions = [
    pattern !== undefined && style.code(pattern),
    author !== undefined && `the author ${style.code(author)}`,
    label !== undefined && `the label ${style.code(label)}`,
    baseBranch !== undefined && `the base branch ${style.code(baseBranch)}`,
    minLines !== undefined && `changes of ${minLines} lines or more`,
  ].filter(Boolean);
  return conditions.length > 0 ? `the rule for ${conditions.join(" and ")}` : "a rule";
}

const EXCLUSIONS: Record<Exclusion, string> = {
  author: "is the author",
  bot: "is an automated account",
  "no-access": "has no access to this repository",
  "read-only": "has no write access to this repository",
  excluded: "is excluded in the config",
  "outside-pool": "is not among the people to choose from",
  away: "is away",
  busy: "is marked as busy on GitHub",
  "at-limit": "is at their limit of open reviews",
  "enough-today": "is at today's limit of extra requests, such as hand-overs",
  removed: "was taken off this pull request",
  refused: "could not be requested on GitHub",
  "already-requested": "is already requested",
  "already-reviewed": "has already reviewed",
  unavailable: "is not available here now",
};

/** Returns a phrase to follow a person's name, such as "is away". */
export function describeExclusion(exclusion: Redacted<Exclusion>): string {
  return EXCLUSIONS[exclusion as Exclusion];
}

/** Returns a clause to follow "skipped because", such as "it is a draft". */
export function describeSkip(skip: Skip, style: Style = PLAIN): string {
  switch (skip.kind) {
    case "off":
      return "Reviewgraph is switched off for this repository";
    case "draft":
      return "it is a draft";
    case "title-word":
      return `its title has ${style.code(skip.word)}`;
    case "label":
      return `it has the label ${style.code(skip.label)}`;
    case "missing-label":
      return "it has none of the labels that the config requires";
    case "author":
      return "the config skips its author";
    case "paths":
      return "the config skips every file that it changes";
    case "base-branch":
      return `the config skips its base branch, ${style.code(skip.branch)}`;
  }
}

/** Returns one or two whole sentences. */
export function describeWarning(warning: Redacted<Warning>, style: Style = PLAIN): string {
  switch (warning.kind) {
    case "unknown-team":
      return `The team ${style.code(warning.team)} was not found.`;
    case "team-lacks-access":
      return `The team ${style.code(warning.team)} has no write access to this repository.`;
    case "unnamed-team":
      return "A team in the config was not found, or has no write access to this repository.";
    case "unknown-login": {
      const hint = warning.meant ? ` Did you mean ${style.code(warning.meant)}?` : "";
      return `The config names ${style.code(warning.login)}, which matches nobody in this repository.${hint}`;
    }
    case "renamed-login":
      return `The config names ${style.code(warning.login)}, who is now ${style.code(warning.now)}. Write the new login.`;
    case "unnamed-login":
      return "A login in the config matches nobody in this repository, or has been renamed.";
    case "codeowners-ignored":
      return `No code owners were taken into account: ${warning.cause}`;
    case "slow-patterns": {
      const [source, loss] =
        warning.source === "rules" ? ["the config's rules", "a rule"] : ["CODEOWNERS", "code owners"];
      return `Some files took too long to match against ${source}, so ${loss} may have been missed. Merge the patterns into fewer.`;
    }
  }
}

/**
 * Returns why someone was picked. It is undefined for an ordinary pick by rank, if there is evidence to show instead.
 */
export function describeRole(
  basis: Redacted<PickBasis> | undefined,
  evidence: readonly Evidence[],
  style: Style = PLAIN,
): string | undefined {
  return basis && (basis.kind !== "rank" || evidence.length === 0) ? describeBasis(basis, style) : undefined;
}

/** Formats a share from 0 to 1: 0.25 gives "25%", and 0.001 gives "under 1%". */
export function percent(share: number): string {
  return share > 0 && share < 0.005 ? "under 1%" : `${Math.round(100 * share)}%`;
}
