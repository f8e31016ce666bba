import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../src/history/time.js";
import { parseCodeowners } from "../../src/policy/codeowners.js";
import { decide } from "../../src/policy/decide.js";
import { LoadLog, REVIEW_LAPSES_AFTER } from "../../src/policy/load.js";
import { OfflineWorld } from "../../src/policy/offline-world.js";
import { describeReason } from "../../src/policy/output/pick-reason.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { configOf, decisionOf, fixedRanker, NOW, picked, pull } from "./builders.js";

function pickInTurn(rounds, yaml, scores, history = []) {
  const index = new HistoryIndex(history);
  const world = new OfflineWorld(index);
  const input = { index, ranker: fixedRanker(scores), config: configOf(yaml) };
  return Array.from({ length: rounds }, (_, round) => {
    const opened = pull(100 + round, { createdAt: NOW });
    const picks = decide({ ...input, situation: world.situation(opened, NOW) }).picks.map((pick) => pick.login);
    world.record(opened, picks);
    return picks;
  }).flat();
}

describe("load", () => {
  const yaml = "count: 1";
  const close = { Bob: 40, cy: 31, dee: 29 };

  it("spreads pull requests that open together over people who are about as suitable", () => {
    expect(pickInTurn(3, yaml, close)).toEqual(["Bob", "cy", "dee"]);
    expect(pickInTurn(3, "count: 2", close).sort()).toEqual(["Bob", "Bob", "cy", "cy", "dee", "dee"]);
    expect(pickInTurn(3, `${yaml}\nspreadLoad: 0`, close)).toEqual(["Bob", "Bob", "Bob"]);
  });

  it("counts one pick among equals who are all very busy", () => {
    const workloads = { Bob: { fadedRequests: 201 }, cy: { fadedRequests: 200 }, gus: { fadedRequests: 9000 } };
    expect(picked({ yaml, scores: { Bob: 1, cy: 1 }, workloads })).toEqual(["cy"]);
  });

  it("lets equals take turns however many requests they have had", () => {
    const asked = (reviewer) => ({ by: "ana", reviewer, at: NOW - 5 * DAY });
    const requests = ["Bob", "cy", "dee"].map(asked);
    const history = Array.from({ length: 30 }, (_, nth) =>
      pull(nth + 1, { reviewers: ["Bob", "cy", "dee"], requests }),
    );
    expect(pickInTurn(3, yaml, close, history)).toEqual(["Bob", "cy", "dee"]);
  });

  it("does not let a few picks override the only person who knows the files", () => {
    const history = [pull(1, { reviewers: ["Bob"] }), pull(2, { files: ["web/b.ts"], reviewers: ["cy", "dee"] })];
    expect(pickInTurn(3, yaml, { Bob: 6, cy: 2, dee: 2 }, history)).toEqual(["Bob", "Bob", "Bob"]);
  });

  it("says who was passed over, with the figures", () => {
    const asked = (times) => ({ recentRequests: times, fadedRequests: times });
    const { candidates } = decisionOf({
      yaml,
      scores: close,
      workloads: { Bob: asked(9), cy: asked(1), dee: asked(2), ana: asked(4) },
    });
    expect(candidates.map(({ reason }) => reason && describeReason(reason))).toEqual([
      "passed over to spread the load (asked 9 times this month; regular reviewers average 4)",
      "picked to spread the load (asked once this month; regular reviewers average 4)",
      undefined,
    ]);
  });

  it("never goes to someone with no part here while someone with a part can take it", () => {
    const swamped = { fadedRequests: 500, openReviews: 500 };
    const standIn = { reviewers: ["dee"], requests: [{ by: "reviewgraph[bot]", reviewer: "dee", at: 0 }] };
    const history = [pull(1, { files: ["x"], reviewers: ["Bob", "cy"] }), pull(2, { files: ["x"], ...standIn })];
    const facts = { history, scores: { Bob: 40, dee: 35, cy: 25 }, workloads: { Bob: swamped, cy: swamped } };
    expect(picked(facts)).toEqual(["Bob", "cy"]);
    expect(picked({ ...facts, away: ["cy"] })).toEqual(["Bob", "dee"]);
    expect(picked({ ...facts, yaml: "pool: [bob, cy, dee]" })).toContain("dee");
  });

  it("prefers whoever is at work sooner, between near equals only", () => {
    const at = NOW - 4 * HOUR;
    const people = `${yaml}\npeople: { bob: { timezone: America/Los_Angeles }, cy: { timezone: Europe/Berlin } }`;
    const facts = { yaml: people, at, scores: { Bob: 58, cy: 42 } };
    expect(decisionOf(facts).candidates[1].reason).toMatchObject({ picked: true, factor: "hours" });
    expect(picked({ ...facts, at: at + 9 * HOUR })).toEqual(["Bob"]);
    expect(picked({ ...facts, scores: { Bob: 95, cy: 5 } })).toEqual(["Bob"]);
  });
});

describe("load from a history", () => {
  const createdAt = NOW - DAY;
  const askedAt = (at) => ({ by: "ana", reviewer: "Bob", at });
  const loadOf = (...pulls) => new HistoryIndex(pulls).view(LoadLog).workloads({ agents: [] }, NOW, 99).get("Bob");

  it("counts anybody's requests, once for each pull request but the one in question, and fades them", () => {
    const old = { createdAt: NOW - 60 * DAY, closedAt: NOW - 1 };
    expect(
      loadOf(
        pull(1, { ...old, requests: [askedAt(old.createdAt), askedAt(NOW - 50 * DAY)] }),
        pull(2, { createdAt, requests: [askedAt(NOW)] }),
        pull(99, { createdAt, requests: [askedAt(NOW)] }),
      ),
    ).toEqual({ openReviews: 1, recentRequests: 1, fadedRequests: expect.closeTo(1.25), freshRequests: 1 });
  });

  it("counts a review only while the pull request is waiting for it", () => {
    const openAfter = (states, ...requests) => {
      const reviews = states.map((state, turn) => ({ by: "Bob", at: createdAt + 10 + turn, state }));
      return loadOf(pull(1, { createdAt, reviews, requests }))?.openReviews ?? 0;
    };
    expect(openAfter(["changes_requested", "approved", "commented"], askedAt(createdAt + 1))).toBe(0);
    expect(openAfter(["approved", "changes_requested"])).toBe(0);
    expect(openAfter(["changes_requested"], askedAt(createdAt + 99))).toBe(1);
    expect(openAfter(["commented"])).toBe(0);
    expect(openAfter(["commented"], askedAt(createdAt + 1))).toBe(1);
    expect(openAfter(["approved"], askedAt(createdAt + 99))).toBe(1);
  });

  it("holds no open review on a draft, or on a pull request that is abandoned", () => {
    const stale = { createdAt: NOW - REVIEW_LAPSES_AFTER, requests: [askedAt(NOW - REVIEW_LAPSES_AFTER)] };
    expect(loadOf(pull(1, { createdAt, draft: true, requests: [askedAt(createdAt)] })).openReviews).toBe(0);
    expect(loadOf(pull(1, stale)).openReviews).toBe(0);
    expect(loadOf(pull(1, { ...stale, comments: [{ by: "ana", at: createdAt }] })).openReviews).toBe(1);
  });
});

describe("the offline world", () => {
  it("takes teams and spellings from the history", () => {
    const history = [pull(1, { author: "Gus", people: { Fay: { teams: ["Acme/Backend"] } } })];
    expect(pickInTurn(1, "pool: [acme/backend, gus]", { Bob: 1 }, history).sort()).toEqual(["Fay", "Gus"]);
  });

  it("lets code owners fill places, as GitHub's requests do", () => {
    const index = new HistoryIndex([pull(1, { reviewers: ["Bob", "cy", "dee"] })]);
    const picksWith = (text) => {
      const settings = { config: configOf(""), codeowners: parseCodeowners(text) };
      const situation = new OfflineWorld(index, settings).situation(pull(2, { createdAt: NOW }), NOW);
      return decide({ ...settings, index, ranker: fixedRanker({ dee: 2, cy: 1 }), situation }).picks;
    };
    expect(picksWith("* @bob @cy")).toEqual([]);
    expect(picksWith("* @bob @ana")).toMatchObject([{ login: "dee" }]);
  });
});
