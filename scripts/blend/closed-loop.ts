import { measure } from "../../src/backtest/metrics.js";
import type { OverallMetrics, Prediction } from "../../src/backtest/result.js";
import { pullAsOf } from "../../src/history/as-of.js";
import { DAY, HOUR, MINUTE, type Time, YEAR } from "../../src/history/time.js";
import type { Login, PullRequest } from "../../src/history/types.js";
import type { Config } from "../../src/policy/config/schema.js";
import { decide } from "../../src/policy/decide.js";
import { OfflineWorld } from "../../src/policy/offline-world.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { selfTuningBlend } from "../../src/training/blend/self-tuning.js";
import { type Random, seededRandom } from "../../src/training/sampling.js";

/** How often someone who is about reviews when asked. */
const OBLIGING = 0.8;
const USUAL_VOLUNTEERING = 0.25;
/** A person is about if they really reviewed anything this close to the opening. */
const ABOUT_WITHIN = 14 * DAY;
const OPEN_FOR = 4 * DAY;

export interface Loop {
  /** Cleaned, oldest first. Those before `from` are history; in the year after it, the bot shapes who reviews. */
  pulls: PullRequest[];
  from: Time;
  config: Config;
  weights?: unknown;
  /** Whether the history records the bot's requests, as it does live. */
  marked: boolean;
  /** How often the real reviewers still come unasked. */
  volunteering?: number;
}

/** A year in which people mostly review because the bot asked. Each quarter's picks are set against the real reviews. */
export function simulateYear(loop: Loop): OverallMetrics[] {
  const { pulls, from, config, weights, marked, volunteering = USUAL_VOLUNTEERING } = loop;
  const random = seededRandom(1);
  const past = pulls.filter(({ createdAt }) => from - YEAR <= createdAt && createdAt < from);
  const index = new HistoryIndex(past.map((pull) => pullAsOf({ ...pull, closedAt: pull.createdAt + OPEN_FOR }, from)));
  const ranker = selfTuningBlend(index, weights);
  const world = new OfflineWorld(index);
  const realReviews = pulls.flatMap((pull) => pull.reviews);
  const quarters: Prediction[][] = [[], [], [], []];
  let open = past
    .map((pull): PullRequest => ({ ...pull, closedAt: pull.createdAt + OPEN_FOR }))
    .filter(({ closedAt }) => closedAt! >= from);

  for (const pull of pulls.filter(({ createdAt }) => from <= createdAt && createdAt < from + YEAR)) {
    const { number, author, createdAt: at } = pull;
    for (const earlier of open) index.upsert(pullAsOf(earlier, at));
    open = open.filter(({ closedAt }) => closedAt! >= at);

    const situation = world.situation(pullAsOf(pull, at), at);
    const decision = decide({ index, ranker, config, situation, evidence: false });
    world.record(decision, at);
    const picked = decision.picks.map(({ login }) => login);
    const isAbout = (login: Login): boolean =>
      realReviews.some((review) => review.by === login && Math.abs(review.at - at) < ABOUT_WITHIN);
    const reviewers = [...new Set(pull.reviews.map(({ by }) => by))];
    const requests = picked.map((reviewer) => ({ by: "reviewgraph[bot]", reviewer, at: at + MINUTE }));
    const comers = new Set([
      ...picked.filter((login) => isAbout(login) && random() < OBLIGING),
      ...reviewers.filter(() => random() < volunteering),
    ]);
    open.push({ ...outcomeOf(pull, comers, random), requests: marked ? requests : [] });

    const prediction = {
      number,
      author,
      createdAt: at,
      ranked: picked,
      picked,
      reviewers,
      scored: reviewers.length > 0,
    };
    quarters[Math.floor((4 * (at - from)) / YEAR)]!.push(prediction);
  }
  // A quarter is measured whole, not by month.
  return quarters.map((quarter) => measure(quarter.map((each) => ({ ...each, createdAt: from }))).overall);
}

function outcomeOf(pull: PullRequest, comers: Set<Login>, random: Random): PullRequest {
  const reviews = [...comers].map((by) => ({ by, at: pull.createdAt + HOUR + random() * DAY }));
  return {
    ...pull,
    laterFiles: [],
    commits: pull.commits.filter(({ at }) => at < pull.createdAt),
    reviews: reviews.sort((first, second) => first.at - second.at),
    comments: [],
    reviewComments: [],
    closedAt: pull.createdAt + OPEN_FOR,
  };
}
