import { describe, expect, it } from "vitest";
import { DAY } from "../../src/history/time.js";
import { decide } from "../../src/policy/decide.js";
import { PICK_HALF_LIFE } from "../../src/policy/load.js";
import { OfflineWorld } from "../../src/policy/offline-world.js";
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

  it("does not let one pick override a clear expert, however long the ranking's tail", () => {
    const tail = Object.fromEntries(Array.from({ length: 200 }, (_, place) => [`tail${place}`, 0.2]));
    expect(pickInTurn(2, yaml, { Bob: 3, cy: 1, ...tail })).toEqual(["Bob", "Bob"]);
  });

  it("counts open reviews that the bot did not ask for, and says who was passed over", () => {
    const decision = decisionOf({ yaml, scores: close, workloads: { Bob: { openReviews: 6 } } });
    expect(decision.picks[0].login).toBe("cy");
    expect(decision.candidates.map((candidate) => candidate.passedOverForLoad)).toEqual([true, undefined, undefined]);
  });

  it("never prefers someone with no claim, however loaded the rest are", () => {
    const swamped = { fadedRequests: 500, openReviews: 500 };
    expect(picked({ scores: { Bob: 80, cy: 19, dee: 1 }, workloads: { Bob: swamped, cy: swamped } })).toEqual([
      "Bob",
      "cy",
    ]);
  });
});

describe("the offline world", () => {
  it("fades recorded picks, and counts reviews on pull requests that are still open", () => {
    const recent = { createdAt: NOW - DAY, reviewers: ["Bob"] };
    const world = new OfflineWorld(new HistoryIndex([pull(1, recent), pull(2, { ...recent, closedAt: NOW - 1 })]));
    world.record(pull(4, { createdAt: NOW - PICK_HALF_LIFE }), ["Bob"]);
    expect(world.situation(pull(3, { createdAt: NOW }), NOW).workloads.get("Bob")).toEqual({
      openReviews: 1,
      recentRequests: 0,
      fadedRequests: 0.5,
    });
  });

  it("ends an open review with an approval, as the live app does, until they object or are asked again", () => {
    const createdAt = NOW - DAY;
    const openAfter = (states, requests = []) => {
      const reviews = states.map((state, turn) => ({ by: "Bob", at: createdAt + 10 + turn, state }));
      const world = new OfflineWorld(new HistoryIndex([pull(1, { createdAt, reviews, requests })]));
      return world.situation(pull(2, { createdAt: NOW }), NOW).workloads.get("Bob")?.openReviews ?? 0;
    };
    const askedAt = (delay) => [{ by: "ana", reviewer: "Bob", at: createdAt + delay }];
    expect(openAfter(["changes_requested", "approved", "commented"], askedAt(1))).toBe(0);
    expect(openAfter(["approved", "changes_requested"])).toBe(1);
    expect(openAfter(["approved"], askedAt(99))).toBe(1);
  });

  it("takes teams and spellings from the history", () => {
    const history = [pull(1, { author: "Gus", people: { Fay: { teams: ["Acme/Backend"] } } })];
    expect(pickInTurn(1, "pool: [acme/backend, gus]", { Bob: 1 }, history)).toEqual(["Fay", "Gus"]);
  });
});
