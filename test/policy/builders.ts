import { DAY } from "../../src/history/time.js";
import { loadConfig } from "../../src/policy/config/load.js";
import { decide } from "../../src/policy/decide.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { pull as plainPull } from "../history/builders.js";

export const NOW = Date.UTC(2030, 5, 12, 12);
export const STAFF = ["ana", "Bob", "cy", "dee", "eve", "fay", "gus"];

export function pull(number, facts = {}) {
  const { reviewers = [], ...rest } = facts;
  const createdAt = facts.createdAt ?? NOW - 50 * DAY + number * 1000;
  return plainPull(number, 0, {
    author: "ana",
    createdAt,
    files: ["api/a.ts"],
    reviews: reviewers.map((by) => ({ by, at: createdAt + 1 })),
    ...rest,
  });
}

export function configOf(repository, others = {}) {
  const { config, problems } = loadConfig({ repository, ...others });
  if (!config) throw new Error(JSON.stringify(problems));
  return config;
}

export function team(slug, members, facts = {}) {
  return { slug, members, secret: false, canWrite: true, ...facts };
}

/** Ranks in a fixed order, so that a test states only the policy. It remembers what it was asked. */
export function fixedRanker(scores) {
  const queries = [];
  const rank = (query) => {
    queries.push(query);
    return Object.entries(scores).flatMap(([login, score]) => (login === query.pull.author ? [] : [{ login, score }]));
  };
  return { queries, rank };
}

/** By default ana opens a pull request, all staff can write, and the ranking is Bob, cy, dee, eve. */
export function inputOf({
  yaml = "",
  config = configOf(yaml),
  scores = { Bob: 8, cy: 4, dee: 2, eve: 1 },
  history = [],
  access = {},
  teams = [],
  reviewers = {},
  change = {},
  workloads = {},
  away = [],
  busy = [],
  codeowners = undefined,
  ...situation
} = {}) {
  const levels = { ...Object.fromEntries(STAFF.map((login) => [login, "write"])), ...access };
  return {
    index: new HistoryIndex(history),
    ranker: fixedRanker(scores),
    config,
    codeowners,
    situation: {
      at: NOW,
      goal: { kind: "fill" },
      pull: pull(9999, { createdAt: NOW, ...change }),
      draft: false,
      filesPartial: false,
      reviewers: { requested: [], requestedTeams: [], removed: [], removedTeams: [], refused: [], ...reviewers },
      directory: { owner: "Acme", access: new Map(Object.entries(levels).filter(([, level]) => level)), teams },
      absences: away.map((login) => ({ login, from: 0, to: Infinity })),
      busy: new Set(busy),
      workloads: new Map(
        Object.entries(workloads).map(([login, load]) => [
          login,
          { openReviews: 0, recentRequests: 0, fadedRequests: 0, freshRequests: 0, ...load },
        ]),
      ),
      ...situation,
    },
  };
}

export const decisionOf = (facts) => decide(inputOf(facts));
export const picked = (facts) => decisionOf(facts).picks.map((pick) => pick.login);
