// Works out everyone's load with a token. Past requests come from the history, and open reviews from the review states
// of the open pull requests.

import { subjectOf } from "../engine/reviewer-selection.js";
import { readThread } from "../github/thread.js";
import type { PullSnapshot } from "../history/snapshot.js";
import { DAY, MINUTE, type Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import { type Config, DEFAULT_CONFIG } from "../policy/config/schema.js";
import { decide } from "../policy/decide.js";
import { decisionInput, type HistoryFacts, type PeopleFacts } from "../policy/facts.js";
import { NO_WORKLOAD, REVIEW_LAPSES_AFTER, type Workload } from "../policy/load.js";
import { involvementIn, withRequests } from "../policy/review-state/involvement.js";
import { reviewState } from "../policy/review-state/review-state.js";
import type { ReviewState } from "../policy/review-state/types.js";
import { ownComments } from "./comment-header.js";
import { recall } from "./decision-log.js";
import type { TokenFacts } from "./facts.js";
import { notedInput } from "./noted-state.js";
import { versionOf } from "./notes.js";
import { reviewersOf } from "./partial-access.js";

/** Pull requests that become ready within this time of each other may have runs that overlap. */
const TOGETHER = 5 * MINUTE;
const MAX_FORESEEN = 20;
/** Reading one pull request's headers costs one point of the quota. */
const MAX_HEADERS_READ = 30;

export class Workloads {
  private readonly states = new WeakMap<PullSnapshot, ReviewState>();
  private hasReadExtras = false;
  private hasForeseen = false;

  constructor(private readonly facts: TokenFacts) {}

  /**
   * Returns each person's load at the time `at`. Of the pull request numbered `except`, only the extra requests count.
   */
  async at(at: Time, except: number, config: Config | undefined): Promise<Map<Login, Workload>> {
    const [{ loads, recent }, notes] = await Promise.all([this.facts.history(), this.facts.notes()]);
    const workloads = loads.workloads(config ?? DEFAULT_CONFIG, at, except);
    for (const workload of workloads.values()) workload.openReviews = 0;
    const count = (login: Login, field: "openReviews" | "extraRequests"): void => {
      const workload = workloads.get(login) ?? NO_WORKLOAD;
      workloads.set(login, { ...workload, [field]: (workload[field] ?? 0) + 1 });
    };
    for (const pull of recent.values()) {
      const { number, closedAt, updatedAt } = pull;
      if (number === except || closedAt !== undefined || updatedAt + REVIEW_LAPSES_AFTER <= at) continue;
      if (reviewersOf(pull).length === 0) continue;
      const { reviewers, activeAt } = await this.stateOf(pull, config);
      if (activeAt + REVIEW_LAPSES_AFTER <= at) continue;
      for (const { login, isAwaited } of reviewers) if (isAwaited) count(login, "openReviews");
    }
    for (const { goal, decision, madeAt } of [...notes.pulls.values()].flatMap(({ decisions }) => decisions)) {
      if (!goal.isExtra || madeAt <= at - DAY) continue;
      const asked = goal.kind === "request-again" ? goal.people : decision.picks.map(({ login }) => login);
      for (const login of asked) count(login, "extraRequests");
    }
    return workloads;
  }

  /**
   * Copies the last day's decisions from headers into the notes, to count extra requests. Returns whether it read any.
   */
  async readExtraRequests(): Promise<boolean> {
    if (this.hasReadExtras) return false;
    this.hasReadExtras = true;
    const { client, repository, viewer } = this.facts.session;
    const [{ recent }, notes] = await Promise.all([this.facts.history(), this.facts.notes()]);
    // A pull request's first requests, made at once, are never extra.
    const mayHaveExtras = ({ requests, createdAt }: PullSnapshot): boolean =>
      requests.some(({ by, at }) => by === viewer.login && at > this.facts.clock() - DAY && at > createdAt + MINUTE);
    const unread = [...recent.values()]
      .filter((pull) => mayHaveExtras(pull) && notes.pulls.get(pull.number)?.version !== versionOf(pull))
      .sort((first, second) => second.updatedAt - first.updatedAt)
      .slice(0, MAX_HEADERS_READ);
    for (const pull of unread) {
      const noted = notes.pulls.get(pull.number);
      const comments = ownComments(await readThread(client, { ...repository, number: pull.number }), viewer);
      const decisions = recall(pull, [...(noted?.decisions ?? []), ...comments.flatMap((each) => each.decisions)]);
      notes.pulls.set(pull.number, { ...noted, decisions: decisions.filter(({ completed }) => completed) });
    }
    return unread.length > 0;
  }

  /**
   * Counts as load the picks that other runs are about to make. Runs that start together cannot see each other's picks,
   * and would all ask the same people. So each run predicts the picks for the pull requests with lower numbers.
   */
  async foreseePicks(pull: PullRequest, config: Config, given: PeopleFacts & HistoryFacts): Promise<void> {
    const { loads, recent } = await this.facts.history();
    const own = recent.get(pull.number);
    if (this.hasForeseen || !own) return;
    this.hasForeseen = true;
    const { viewer } = this.facts.session;
    const isTogether = ({ number, closedAt, readyAt, requests }: PullSnapshot): boolean =>
      number < own.number &&
      closedAt === undefined &&
      Math.abs(readyAt - own.readyAt) < TOGETHER &&
      requests.every(({ by }) => by !== viewer.login);
    const others = [...recent.values()].filter(isTogether).sort((first, second) => first.number - second.number);
    for (const other of others.slice(-MAX_FORESEEN)) {
      const { search } = await this.stateOf(other, config);
      if (search?.kind !== "fill" || search.mode !== "request") continue;
      const at = Math.max(this.facts.clock(), other.updatedAt) + 1;
      const subject = subjectOf(other, involvementIn({ pull: other, config, people: given, decisions: [], now: at }));
      const facts = { ...given, pathCommits: undefined, workloads: await this.at(at, other.number, config) };
      const input = decisionInput(config, facts, { ...subject, at, goal: { kind: "fill" }, busy: new Set() });
      const people = [...other.requested, ...decide({ ...input, evidence: false }).picks.map(({ login }) => login)];
      const foreseen = withRequests(other, { people, teams: other.requestedTeams }, at);
      recent.set(other.number, foreseen);
      loads.apply(foreseen);
    }
  }

  private async stateOf(pull: PullSnapshot, config: Config | undefined): Promise<ReviewState> {
    // Whether a review is awaited does not depend on when the bot was installed.
    if (!this.states.has(pull)) this.states.set(pull, reviewState(await notedInput(this.facts, pull, config, 0)).state);
    return this.states.get(pull)!;
  }
}
