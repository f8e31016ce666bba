// The engine reads facts, plans, and acts on GitHub. It has no database: the app (bot/) and a token (token/) each give
// it a `PullContext`, and call `ensureReviewers` or `runCommand`. This file is all that they have to implement.

import type { Client } from "../github/client/client.js";
import type { ReviewerEffects } from "../github/review-requests.js";
import type { PullSnapshot, RepositoryFacts } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { FactsProvider } from "../policy/facts.js";
import type { DecisionRecord, LoggedDecision } from "../policy/review-state/decision-log.js";
import type { ConfigInForce } from "./config-in-force.js";

/** Enough to decide and to show, but not to act. */
export interface FactsSource {
  /** Only for checking picks afresh: their access, and whether they are busy. */
  client: Client;
  repository: RepositoryFacts;
  facts: FactsProvider;
  clock: () => Time;
}

/** One pull request's decisions. Each is saved before GitHub is called, so a round that is cut off can be finished. */
export interface DecisionLog {
  /** Oldest first. */
  list(): Promise<LoggedDecision[]>;
  /** Replaces any earlier one with the same trigger, and keeps its id. */
  save(record: DecisionRecord): Promise<LoggedDecision>;
  /** The same, with nobody else picking between `decide` reading the load and the picks being saved. */
  saveExclusively(decide: (facts: Pick<FactsProvider, "load">) => Promise<DecisionRecord>): Promise<LoggedDecision>;
  complete(decision: LoggedDecision): Promise<void>;
  discard(decision: LoggedDecision): Promise<void>;
}

/** Every write to a pull request. Each can be repeated without harm. A dry run passes ones that only take notes. */
export interface PullEffects extends ReviewerEffects {
  /** Makes the one comment in `slot` say `text`. One that someone deleted stays deleted, unless `repost` is set. */
  comment(slot: string, text: string, options?: { repost?: boolean }): Promise<void>;
}

/** One fresh look at a pull request. */
export interface PullContext extends FactsSource, ConfigInForce {
  /** Cleaned. The engine keeps it in step with its own requests. */
  pull: PullSnapshot;
  log: DecisionLog;
  effects: PullEffects;
  /** Where decisions can be seen, if anywhere. */
  dashboardUrl?: string;
}
