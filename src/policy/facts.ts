// The facts that a decision rests on, as plain data behind one interface. There are three providers: the app
// (bot/facts.ts), a token (token/) and a history file (offline-world.ts). Providers only read: every rule comes after.

import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Ranker } from "../ranking/ranker.js";
import type { Codeowners } from "./codeowners.js";
import type { Config } from "./config/schema.js";
import type { Situation } from "./types.js";

/** A repository's people now, and what GitHub demands there. They are quick to read, and enough for a review state. */
export interface PeopleFacts extends Pick<Situation, "directory" | "absences" | "branchRules" | "takesOneReviewer"> {
  /** The CODEOWNERS file of the pull request's base branch. It is missing if there is none. */
  codeowners?: Codeowners;
  /**
   * The people on this pull request who lack write access, if a team has changed since the last sweep. The change may
   * be a mistake that is about to be undone, so the bot does not replace them yet.
   */
  mayRegainAccess?: readonly Login[];
}

/** The repository's past. It can take seconds to load, so it is read only when someone is to be ranked. */
export interface HistoryFacts extends Pick<Situation, "pathCommits"> {
  /** The cleaned history. It may hold the pull request in question, but holds nothing from that one's future. */
  index: HistoryIndex;
  /** The ranker that the config names. */
  ranker: Ranker;
}

/** How busy people are, leaving out the pull request in question. Someone without an entry has no load. */
export type LoadFacts = Pick<Situation, "workloads" | "elsewhere">;

export type Facts = PeopleFacts & HistoryFacts & LoadFacts;

/**
 * Supplies the facts about one repository. `pull` need not exist on GitHub. A provider that has the facts in memory
 * returns them without a promise.
 */
export interface FactsProvider {
  /** With `fresh`, GitHub has just contradicted the last answer, so nothing cached may be used. */
  people(pull: PullRequest, options?: { fresh?: boolean }): PeopleFacts | Promise<PeopleFacts>;
  history(pull: PullRequest, config: Config): HistoryFacts | Promise<HistoryFacts>;
  load(pull: PullRequest, at: Time): LoadFacts | Promise<LoadFacts>;
}

/** A change that needs reviewers, and the people who are involved in it. */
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
