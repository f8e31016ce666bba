import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pullAsOf } from "../../src/history/as-of.js";
import { DAY, HOUR, YEAR } from "../../src/history/time.js";
import { gatherEvidence } from "../../src/ranking/evidence.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { teamFeatures } from "../../src/ranking/team-features/features.js";
import { moduleOfPath } from "../../src/ranking/team-features/modules.js";
import { Timeline } from "../../src/training/timeline.js";
import { day, histories, PEOPLE, pull, queryOf, reviewed } from "./histories.js";

const featuresOf = (pulls, subject, context = {}) =>
  Object.fromEntries(teamFeatures(new HistoryIndex(pulls), queryOf(subject, context), PEOPLE));
const column = (features, name) => PEOPLE.map((login) => features[login][name]);

describe("code ownership", () => {
  it("counts a person once for each file and once for the module", () => {
    const history = [
      reviewed(1, ["ben", "ben"], { author: "cho", files: ["src/db/pool.ts", "src/db/sql/get.ts"] }),
      reviewed(2, ["ben"], { author: "cho", files: ["src/db/other.ts"] }),
      reviewed(3, ["dev"], { author: "ben", files: ["src/db/pool.ts", "web/ui/a.ts", "web/ui/b.ts"] }),
    ];
    const features = featuresOf(history, pull(9, { files: ["src/db/pool.ts", "src/db/sql/get.ts"] }));
    expect(column(features, "fileReviewer")).toEqual([0, 2, 0, 1, 0]);
    expect(column(features, "fileAuthor")).toEqual([0, 1, 2, 0, 0]);
    expect(column(features, "moduleReviewer")).toEqual([0, 2, 0, 0, 0]);
    expect(column(features, "moduleAuthor")).toEqual([0, 0, 2, 0, 0]);
  });

  it("follows a rename, and learns nothing about files from a bulk change", () => {
    const files = Array.from({ length: 100 }, (_, position) => `old/${position}.ts`);
    const history = [reviewed(1, ["ben"], { files: ["old/0.ts"] }), reviewed(2, ["cho"], { files })];
    const subject = pull(9, { files: ["new.ts"], renames: [{ from: "old/0.ts", to: "new.ts" }] });
    expect(column(featuresOf(history, subject), "fileReviewer")).toEqual([0, 1, 0, 0, 0]);
  });

  it("puts a path in its declared module, else in its first two directories", () => {
    const paths = ["a.ts", "src/a.ts", "src/db/sql/a.ts", "docs/a.md"];
    const moduleOf = (path) => (path.endsWith(".md") ? "manual" : undefined);
    expect(paths.map((path) => moduleOfPath(path, moduleOf))).toEqual(["", "src/", "src/db/", "manual"]);
  });

  it("takes maintainers from owners, then permissions, then merges in the module, then any merges", () => {
    const merges = [pull(1, { mergedBy: "dev" }), pull(2, { mergedBy: "eli", files: ["web/a.ts"] })];
    const maintainers = new Set(["cho"]);
    const found = (pulls, context) => column(featuresOf(pulls, pull(9), context), "isMaintainer");
    expect(found(merges, { maintainers, ownersOf: () => ["ben"] })).toEqual([0, 1, 0, 0, 0]);
    expect(found(merges, { maintainers, ownersOf: () => [] })).toEqual([0, 0, 1, 0, 0]);
    expect(found(merges, {})).toEqual([0, 0, 0, 1, 0]);
    expect(found(merges.slice(1), {})).toEqual([0, 0, 0, 0, 1]);
  });
});

describe("workload", () => {
  it("counts open pull requests, standing requests and work in other repositories", () => {
    const requests = [
      { by: "ana", reviewer: "cho", at: day(2) },
      { by: "ana", reviewer: "dev", at: day(2), removedAt: day(3) },
    ];
    const history = [reviewed(1, ["ben"], { closedAt: day(2) }), reviewed(2, ["ben"], { requests })];
    const elsewhere = new Map([["eli", { openAuthored: 4, openReviewing: 7 }]]);
    const features = featuresOf(history, pull(90), { elsewhere });
    expect(column(features, "authorWorkload")).toEqual([1, 0, 0, 0, 4]);
    expect(column(features, "reviewerWorkload")).toEqual([0, 1, 1, 0, 7]);
  });

  it("takes a pull request to stay open a week when the history has no close times", () => {
    const features = featuresOf([reviewed(1, ["ben"]), reviewed(5, ["cho"])], pull(10));
    expect(column(features, "reviewerWorkload")).toEqual([0, 0, 1, 0, 0]);
  });
});

describe("team relationship", () => {
  it("leaves what nobody stated unknown", () => {
    const { ben } = featuresOf([reviewed(1, ["ben"])], pull(9));
    const unknown = Object.keys(ben).filter((name) => Number.isNaN(ben[name]));
    expect(unknown).toEqual(["isMaintainer", "sameTeam", "sameLocation", "teamReviewer", "teamAuthor", "linesChanged"]);
  });

  it("holds a stated team until it is restated, and prefers the context", () => {
    const history = [
      pull(1, { people: { ana: { teams: ["DB"] }, ben: { teams: ["db"] }, cho: { teams: ["web"] } } }),
      pull(2, { people: { ben: { location: "Oslo" } } }),
      pull(5, { people: { ben: { teams: ["web"] }, cho: { teams: ["db"] } } }),
    ];
    const teams = new Map([["ops", ["ana", "eli"]]]);
    expect(column(featuresOf(history, pull(3)), "sameTeam")).toEqual([1, 1, 0, NaN, NaN]);
    expect(column(featuresOf(history, pull(9)), "sameTeam")).toEqual([1, 0, 1, NaN, NaN]);
    expect(column(featuresOf(history, pull(9), { teams }), "sameTeam")).toEqual([1, 0, 0, 0, 1]);
  });

  it("counts work in the modules that the author's closest team mostly writes or owns", () => {
    const teams = new Map([
      ["everyone", PEOPLE],
      ["db", ["ana", "ben"]],
    ]);
    const history = [
      reviewed(1, ["cho"], { author: "ben" }),
      reviewed(2, ["dev"], { author: "ben", files: ["web/a.ts"] }),
      reviewed(3, ["dev"], { author: "eli", files: ["web/a.ts"] }),
    ];
    const subject = pull(9, { files: ["docs/a.md"] });
    expect(column(featuresOf(history, subject, { teams }), "teamReviewer")).toEqual([0, 0, 1, 0, 0]);
    const owning = featuresOf(history, subject, { teams, ownersOf: (path) => (path === "web/a.ts" ? ["ana"] : []) });
    expect(column(owning, "teamReviewer")).toEqual([0, 0, 1, 2, 0]);
    expect(column(owning, "teamAuthor")).toEqual([0, 2, 0, 0, 1]);
  });

  it("infers location from hours of activity, across midnight, unless both are stated", () => {
    const history = [1, 2, 3, 4, 5].map((number) => {
      const at = (hour) => day(number) + hour * HOUR;
      const reviews = [
        { by: "ben", at: at(24) },
        { by: "cho", at: at(35) },
      ];
      return pull(number, { createdAt: at(23), reviews });
    });
    const locations = new Map(Object.entries({ ana: "Oslo", cho: "oslo" }));
    expect(column(featuresOf(history, pull(9)), "sameLocation")).toEqual([1, 1, 0, NaN, NaN]);
    expect(column(featuresOf(history, pull(9), { locations }), "sameLocation")).toEqual([1, 1, 1, NaN, NaN]);
  });
});

it("counts a co-authored commit's lines once", () => {
  const commit = (by, at, lines) => ({ by, at, lines });
  const commits = [commit("ana", 1, 30), commit("ben", 1, 30), commit("ana", 2, 5)];
  expect(featuresOf([], pull(9, { commits })).ben.linesChanged).toBe(35);
});

describe("for any history", () => {
  const settings = { seed: 4, numRuns: 40 };
  const answer = (index, query) => [teamFeatures(index, query, PEOPLE), gatherEvidence(index, query, PEOPLE)];

  it("file counts equal a plain count over the year, wherever the query moves", () => {
    const property = fc.property(histories, (pulls) => {
      const index = new HistoryIndex(pulls);
      for (const subject of pulls) {
        const year = pulls.filter(
          (old) => old.createdAt < subject.createdAt && old.createdAt >= subject.createdAt - YEAR,
        );
        const expected = year
          .filter((old) => old.reviews.some(({ by }) => by === "ben"))
          .flatMap((old) => [...old.files, ...old.laterFiles].filter((path) => subject.files.includes(path))).length;
        const found = teamFeatures(index, queryOf(subject), ["ben"]).get("ben").fileReviewer;
        expect(found).toBe(subject.files.length > 0 ? expected : NaN);
      }
    });
    fc.assert(property, settings);
  });

  it("answers do not depend on order of arrival, earlier queries, or holding the query's pull request", () => {
    const property = fc.property(histories, (pulls) => {
      const live = new HistoryIndex();
      const moduleOf = (path) => path.slice(-4);
      for (const arriving of pulls) {
        live.upsert({ ...pullAsOf(arriving, arriving.createdAt), files: ["src/a.ts"], people: { ben: { teams: [] } } });
        answer(live, {
          pull: pulls[0],
          at: arriving.createdAt + DAY,
          context: arriving.mergedBy ? { moduleOf } : {},
        });
        live.upsert(arriving);
      }
      for (const subject of pulls.slice(0, 4)) {
        const query = { pull: subject, at: subject.createdAt + 30 * DAY, context: { moduleOf } };
        const without = new HistoryIndex(pulls.filter((other) => other !== subject));
        expect(answer(live, query)).toEqual(answer(without, query));
      }
    });
    fc.assert(property, settings);
  });

  it("a replay answers as if the future had been deleted", () => {
    const property = fc.property(histories, (pulls) => {
      const timeline = new Timeline(pulls);
      for (const subject of pulls.slice(0, 6).sort((first, second) => first.createdAt - second.createdAt)) {
        const at = subject.createdAt;
        timeline.advanceTo(at);
        const past = pulls.filter((other) => other.createdAt < at).map((other) => pullAsOf(other, at));
        const query = queryOf(pullAsOf(subject, at));
        expect(answer(timeline.index, query)).toEqual(answer(new HistoryIndex(past), query));
      }
    });
    fc.assert(property, settings);
  });
});
