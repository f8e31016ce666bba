// What the engine needs from its caller. The engine has no database: the app (bot/) and a token (token/) each give it a
// `PullContext`, and call `ensureReviewers` or `runCommand`. This file is all that they have to implement.

import type { Client } from "../github/client/client.js";
import type { ReviewerEffects } from "../github/review-requests.js";
import type { PullSnapshot, RepositoryFacts } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { FactsProvider } from "../policy/facts.js";
import type { DecisionRecord, LoggedDecision } from "../policy/review-state/decision-log.js";
import type { ConfigInForce } from "./config-in-force.js";

/** What is needed to make a decision and show it, but not to act on it. */
export interface FactsSource {
  /** Picking uses it only to check the picks with GitHub: their access, and whether they are marked as busy. */
  client: Client;
  repository: RepositoryFacts;
  facts: FactsProvider;
  clock: () => Time;
}

/** One pull request's decisions. Each is saved before GitHub is called, so that one that is cut off can be finished. */
export interface DecisionLog {
  /** Returns the decisions, oldest first. */
  list(): Promise<LoggedDecision[]>;
  /** Saves a decision. If there is an earlier one with the same trigger, it replaces that one and keeps its id. */
  save(record: DecisionRecord): Promise<LoggedDecision>;
  /**
   * Calls `decide` and saves its result, while no other decision is being made. Otherwise two pull requests could read
   * the same load and pick the same person.
   */
  saveExclusively(decide: (facts: Pick<FactsProvider, "load">) => Promise<DecisionRecord>): Promise<LoggedDecision>;
  /** Marks that everything the decision calls for has been done on GitHub. */
  complete(decision: LoggedDecision): Promise<void>;
  discard(decision: LoggedDecision): Promise<void>;
}

/** Every write to a pull request. Each can be repeated without harm. A dry run passes ones that only take notes. */
export interface PullEffects extends ReviewerEffects {
  /**
   * Writes or edits the one comment that `slot` names, such as "picks". A comment that someone deleted stays deleted,
   * unless `repost` is set.
   */
  comment(slot: string, text: string, options?: { repost?: boolean }): Promise<void>;
}

/** Everything that the engine needs to act on one pull request, freshly read. */
export interface PullContext extends FactsSource, ConfigInForce {
  /** The cleaned pull request. The engine updates it as it requests and removes reviewers. */
  pull: PullSnapshot;
  log: DecisionLog;
  effects: PullEffects;
  /** The dashboard's address, for the comment's link. It is missing if there is no dashboard. */
  dashboardUrl?: string;
}
