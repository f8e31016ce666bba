// The facts that a decision rests on, as plain data behind one interface. There are three providers: the app
// (bot/facts.ts), a token (token/) and a history file (offline-world.ts). Providers only read: every rule comes after.

import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Ranker } from "../ranking/ranker.js";
import type { Codeowners } from "./codeowners.js";
import type { Config } from "./config/schema.js";
import type { Situation } from "./types.js";

/** Who is around a repository now, and what GitHub demands there. It is quick to read, and enough for a review state. */
export interface PeopleFacts extends Pick<Situation, "directory" | "absences" | "branchRules" | "takesOneReviewer"> {
  /** From the pull request's base branch. Missing if there is no file, or none that GitHub would load. */
  codeowners?: Codeowners;
  /** People on this pull request whose lack of access may be a slip, because a team changed since the last sweep. */
  mayRegainAccess?: readonly Login[];
}

/** The repository's past. It can take seconds to load, so it is read only when someone is to be ranked. */
export interface HistoryFacts extends Pick<Situation, "pathCommits"> {
  /** Cleaned. It may or may not hold the pull request in question, and holds nothing from its future. */
  index: HistoryIndex;
  /** The one that the config names. */
  ranker: Ranker;
}

/** How busy people are, leaving out the pull request in question. Someone without an entry has no load. */
export type LoadFacts = Pick<Situation, "workloads" | "elsewhere">;

export type Facts = PeopleFacts & HistoryFacts & LoadFacts;

/** Supplies the facts about one repository. `pull` need not exist on GitHub. A provider that has them answers at once. */
export interface FactsProvider {
  /** With `fresh`, GitHub has just contradicted the last answer, so nothing cached may be used. */
  people(pull: PullRequest, options?: { fresh?: boolean }): PeopleFacts | Promise<PeopleFacts>;
  history(pull: PullRequest, config: Config): HistoryFacts | Promise<HistoryFacts>;
  load(pull: PullRequest, at: Time): LoadFacts | Promise<LoadFacts>;
}

/** A change to find reviewers for, and who is on it. */
export type Subject = Pick<Situation, "pull" | "draft" | "filesPartial" | "reviewers">;

export interface DecisionInput {
  index: HistoryIndex;
  ranker: Ranker;
  config: Config;
  codeowners?: Codeowners;
  situation: Situation;
  /** `false` saves the work of gathering evidence, for callers that show none. */
  evidence?: boolean;
}

export function decisionInput(
  config: Config,
  { index, ranker, codeowners, mayRegainAccess: _, ...facts }: Facts,
  question: Subject & Pick<Situation, "at" | "goal" | "busy">,
): DecisionInput {
  return { index, ranker, config, codeowners, situation: { ...facts, ...question } };
}
