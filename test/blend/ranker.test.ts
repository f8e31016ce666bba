import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/history/time.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { decide } from "../../src/policy/decide.js";
import { OfflineWorld } from "../../src/policy/offline-world.js";
import { createBlendRanker } from "../../src/ranking/blend/blend-ranker.js";
import { INPUTS } from "../../src/ranking/blend/features.js";
import shipped from "../../src/ranking/blend/shipped-weights.json" with { type: "json" };
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { AREAS, pull, rank, START, series, teamHistory } from "./team.js";

const scoresOf = (ranking) => Object.fromEntries(ranking.map(({ login, score }) => [login, score]));
const loginsOf = (ranking) => ranking.map(({ login }) => login);

describe("the blend", () => {
  it("ships weights for today's inputs", () => {
    expect(shipped.inputs).toEqual(INPUTS.map(({ name }) => name));
  });

  it.each(Object.entries(AREAS))("puts the people who review %s first", (area, experts) => {
    const ranking = rank(teamHistory(200), pull(999, 104, { author: "newcomer", files: [`${area}/new.ts`] }));
    expect(loginsOf(ranking).slice(0, 3).sort()).toEqual(experts);
  });

  it("gives everyone but the author a positive score, a falling chance and a feedback", () => {
    const crowd = series(60, (number) => pull(number, number, { author: "zed", by: [`dev${number}`, "ana"] }));
    const ranking = rank(crowd, pull(99, 62));
    expect(loginsOf(ranking).sort()).toEqual([...series(60, (number) => `dev${number}`), "zed"].sort());
    ranking.forEach(({ score, chance, feedback }, place) => {
      expect(score).toBeGreaterThan(0);
      expect(chance).toBeGreaterThan(0);
      expect(chance).toBeLessThanOrEqual(ranking[place - 1]?.chance ?? 1);
      expect(feedback).toBeGreaterThanOrEqual(0);
    });
  });

  it("expects more feedback from someone who comments", () => {
    const history = series(40, (number) => {
      const made = pull(number, number, { by: ["bob", "cy"] });
      return { ...made, reviewComments: series(6, () => ({ by: "cy", at: made.createdAt + 2 * HOUR })) };
    });
    const [bob, cy] = ["bob", "cy"].map((name) => rank(history, pull(99, 42)).find(({ login }) => login === name));
    expect(cy.feedback).toBeGreaterThan(2 * bob.feedback);
  });

  it("scores three people with the same record alike", () => {
    const [first, , third] = rank(
      series(30, (number) => pull(number, number, { by: AREAS.api })),
      pull(99, 31),
    );
    expect(first.score).toBeCloseTo(third.score, 9);
  });

  it("scores three people who take turns so closely that three requests go to all three", () => {
    const history = series(60, (number) => pull(number, number, { by: [AREAS.api[number % 3]] }));
    const index = new HistoryIndex(history);
    const [world, ranker] = [new OfflineWorld(index), createBlendRanker(index)];
    const picks = series(3, (number) => {
      const asked = pull(100 + number, 61 + number / 10_000);
      const situation = world.situation(asked, asked.createdAt);
      const decision = decide({ index, ranker, config: { ...DEFAULT_CONFIG, count: 1 }, situation });
      world.record(asked, [decision.picks[0].login]);
      return decision.picks[0].login;
    });
    expect(picks.sort()).toEqual(AREAS.api);
  });

  it("falls back to the shipped weights for a model made for other inputs", () => {
    const [history, asked] = [teamHistory(40), pull(99, 25)];
    const changed = { ...shipped, first: shipped.first.map((row) => row.map((weight) => weight / 2)) };
    expect(rank(history, asked, {}, changed)).not.toEqual(rank(history, asked));
    for (const model of [{ ...changed, inputs: shipped.inputs.toReversed() }, { ...changed, second: [] }, null, "x"]) {
      expect(rank(history, asked, {}, model)).toEqual(rank(history, asked));
    }
  });

  it("is not swayed by facts that training never saw", () => {
    const [history, asked] = [teamHistory(200), pull(999, 104, { author: "eli" })];
    const work = { openAuthored: 90, openReviewing: 90, recentReviews: 0, recentReviewsOfAuthor: 0 };
    const context = { teams: new Map([["red", ["eli", "max"]]]), elsewhere: new Map([["max", work]]) };
    expect(rank(history, asked, context)).toEqual(rank(history, asked));
  });
});

describe("the bot's own requests", () => {
  const asking = (made, reviewer, by) => ({ ...made, requests: [{ by, reviewer, at: made.createdAt + MINUTE }] });
  const both = series(30, (number) => pull(number, number, { by: ["bob", "cy"] }));

  it("count as much as a person's", () => {
    const askedBy = (by) => both.map((made) => asking(made, "bob", by));
    expect(rank(askedBy("reviewgraph[bot]"), pull(99, 32))).toEqual(rank(askedBy("ana"), pull(99, 32)));
  });

  it("count against someone who ignores them, once there has been time to answer", () => {
    const ratio = (day, fields = () => ({})) => {
      const unanswered = series(10, (number) =>
        asking(pull(50 + number, day, { by: ["dee"], ...fields() }), "bob", "ana"),
      );
      const { bob, cy } = scoresOf(rank([...both, ...unanswered], pull(99, 32)));
      return bob / cy;
    };
    expect(ratio(25)).toBeLessThan(0.9);
    // Until then, being awaited on the author's latest changes speaks for them.
    expect(ratio(31)).toBeGreaterThan(1);
    expect(ratio(25, () => ({ closedAt: START + 26 * DAY }))).toBeCloseTo(1, 6);
  });
});

describe("with little history", () => {
  const first = pull(1, 0, { files: ["api/a.ts", "api/b.ts"] });
  const commit = (by, daysAgo, path = "api/a.ts") => ({ by, at: START - daysAgo * DAY, paths: [path] });
  const reviewing = (recentReviews, recentReviewsOfAuthor) => ({
    openAuthored: 0,
    openReviewing: 0,
    recentReviews,
    recentReviewsOfAuthor,
  });

  it("knows nobody when nothing is known", () => {
    expect(rank([], first)).toEqual([]);
  });

  it("prefers recent committers to the files, and never the author or a bot", () => {
    const pathCommits = [
      commit("old", 900),
      commit("bob", 5),
      commit("ana", 1),
      commit("x[bot]", 1),
      commit("far", 1, "z"),
    ];
    expect(loginsOf(rank([], first, { pathCommits }))).toEqual(["bob", "old"]);
  });

  it("counts commits to a file's directory for less than those to the file", () => {
    const pathCommits = [commit("bob", 5, "api/"), commit("cy", 5)];
    expect(loginsOf(rank([], first, { pathCommits }))).toEqual(["cy", "bob"]);
  });

  it("prefers owners of the files to maintainers and to reviewers of other repositories", () => {
    const ranking = rank([], first, {
      ownersOf: (path) => (path === "api/a.ts" ? ["cy", "dee"] : ["dee"]),
      maintainers: new Set(["eli", "fay"]),
      elsewhere: new Map([
        ["fay", reviewing(9, 0)],
        ["gus", reviewing(9, 9)],
        ["idle", reviewing(0, 0)],
      ]),
    });
    expect(loginsOf(ranking)).toEqual(["dee", "cy", "fay", "gus", "eli"]);
  });

  it("lets review history outweigh an owner who never reviews, who stays a candidate", () => {
    const ownersOf = () => ["owner"];
    const after = (count) =>
      loginsOf(
        rank(
          series(count, (number) => pull(number, number, { by: ["bob"] })),
          pull(99, 21),
          { ownersOf },
        ),
      );
    expect(after(1)).toEqual(["owner", "bob"]);
    expect(after(20)).toEqual(["bob", "owner"]);
  });
});
