// Simulates a repository where people obey the bot: its picks become the reviews, and so the history that it ranks
// from.
import { pullAsOf } from "../history/as-of.js";
import { cleanPull } from "../history/clean.js";
import { InputError } from "../history/input-error.js";
import { DAY, HOUR } from "../history/time.js";
import type { Activity, Login, PullRequest } from "../history/types.js";
import { decide } from "../policy/decide.js";
import { botRequests, OfflineWorld } from "../policy/offline-world.js";
import type { Situation } from "../policy/types.js";
import { warmUpStart } from "../training/schedule.js";
import { Timeline } from "../training/timeline.js";
import { ObeyedWorld, REVIEWS_OF_A_REGULAR, realChoice, roundRobin } from "./obeyed-world.js";
import { rotateAmongOwners } from "./owners-rotation.js";
import type { Contestant, ObeyedResult, Picks } from "./result.js";
import { liveRanker, pastSettings, type Trial } from "./trial.js";

const APPROVES_AFTER = 6 * HOUR;
const CLOSES_AFTER = 4 * DAY;

/** Whether the span has any regular reviewers, without whom there is nothing to simulate. */
export function canObey({ pulls, span }: Pick<Trial, "pulls" | "span">): boolean {
  return new ObeyedWorld(pulls, span).simulated.some(({ wanted }) => wanted > 0);
}

export function runObeyed(trial: Trial, world: ObeyedWorld = new ObeyedWorld(trial.pulls, trial.span)): ObeyedResult {
  const { span, contestants, onProgress } = trial;
  const judged = (picks: Picks[]): ObeyedResult["real"] => ({ figures: world.measure(picks), picks });
  const real = judged(world.picksBy(realChoice));
  if (real.picks.length === 0) {
    throw new InputError(
      `There are no regular reviewers to simulate: nobody reviewed ${REVIEWS_OF_A_REGULAR} pull requests in one quarter of the span. ` +
        "Choose a busier span with --from and --to, or use --protocol replay.",
    );
  }
  const rankers = contestants.map((contestant, position) => {
    const progress = (done: number, total: number): void =>
      onProgress?.(position * total + done, contestants.length * total);
    return { ...contestant, ...judged(obey({ ...trial, onProgress: progress }, contestant, world)) };
  });
  const ownersInTurn = rotateAmongOwners(trial, world);
  return {
    protocol: "obeyed",
    span,
    pulls: real.picks.length,
    wantedPicks: real.picks.reduce((sum, { picked }) => sum + picked.length, 0),
    real,
    rotation: judged(world.picksBy(roundRobin())),
    ...(ownersInTurn && { ownersRotation: judged(ownersInTurn) }),
    rankers,
  };
}

/** Returns one contestant's picks, in order of opening. */
function obey(trial: Trial, contestant: Contestant, world: ObeyedWorld): Picks[] {
  const { span, codeowners } = trial;
  const timeline = new Timeline(trial.pulls.filter(({ createdAt }) => createdAt < span.from).map(cleanPull));
  const { index } = timeline;
  const ranker = liveRanker(contestant, index, trial);
  const offline = new OfflineWorld(index, pastSettings(trial));
  const spreadLoad = contestant.spreadLoad ?? trial.config.spreadLoad;

  const choose = (opened: PullRequest, wanted: number): Login[] => {
    // The config runs as it would live, except that the world says how many people are asked.
    const config = { ...trial.config, spreadLoad, maxReviewers: wanted };
    const usual = offline.situation(opened, opened.createdAt);
    const situation: Situation = {
      ...usual,
      goal: { kind: "command", count: wanted },
      reviewers: { ...usual.reviewers, requested: [], requestedTeams: [] },
      directory: {
        ...usual.directory,
        spellings: undefined,
        access: new Map(Array.from(world.accessAt(opened.createdAt), (login) => [login, "write"])),
      },
    };
    return decide({ index, ranker, config, codeowners, situation, evidence: false }).picks.map(({ login }) => login);
  };

  const picks: Picks[] = [];
  const start = ranker.warmUp ? warmUpStart(trial.pulls, span.from) : span.from;
  const simulated = world.simulated.filter(({ pull }) => pull.createdAt >= start);
  simulated.forEach((simulatedPull, position) => {
    const { number, createdAt: at } = simulatedPull.pull;
    timeline.advanceTo(at);
    const pull = cleanPull(simulatedPull.pull);
    const opened = pullAsOf(pull, at);
    if (simulatedPull.wanted === 0) ranker.warmUp?.(offline.query(opened, at));
    if (at >= span.from) {
      const picked = simulatedPull.wanted > 0 ? choose(opened, simulatedPull.wanted) : [];
      if (simulatedPull.wanted > 0) picks.push({ number, picked });
      offline.record(opened, picked);
      const answering = picked.filter((login) => world.answers(login, pull));
      timeline.add(simulatedPull.wanted > 0 ? asObeyed(pull, realChoice(simulatedPull), picked, answering) : pull);
    }
    trial.onProgress?.(position + 1, simulated.length);
  });
  return picks;
}

/**
 * Returns the pull request as it would go if `picked` were requested in place of `replaced`, whose activity is removed.
 */
function asObeyed(pull: PullRequest, replaced: Login[], picked: Login[], answering: Login[]): PullRequest {
  const closedAt = pull.createdAt + CLOSES_AFTER;
  const kept = <Event extends Activity>(events: Event[]): Event[] => events.filter(({ by }) => !replaced.includes(by));
  const approvals = answering.map((by) => ({ by, at: pull.createdAt + APPROVES_AFTER, state: "approved" as const }));
  return {
    ...pull,
    // These are known only at the real close, which may be later than this one.
    laterFiles: [],
    renames: pullAsOf(pull, pull.createdAt).renames,
    lines: pullAsOf(pull, pull.createdAt).lines,
    fileLines: pullAsOf(pull, pull.createdAt).fileLines,
    mergedBy: undefined,
    merged: true,
    closedAt,
    commits: pull.commits.filter(({ by, at }) => at < pull.createdAt || !replaced.includes(by)),
    reviews: [...kept(pull.reviews), ...approvals].sort((first, second) => first.at - second.at),
    comments: kept(pull.comments),
    reviewComments: kept(pull.reviewComments),
    requests: botRequests(pull, picked),
  };
}
