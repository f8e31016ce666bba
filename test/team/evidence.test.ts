import fc from "fast-check";
import { expect, it } from "vitest";
import { DAY, YEAR } from "../../src/history/time.js";
import { gatherEvidence } from "../../src/ranking/evidence.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { day, histories, PEOPLE, pull, queryOf, reviewed } from "./histories.js";

const evidenceOf = (pulls, subject, context = {}) =>
  Object.fromEntries(gatherEvidence(new HistoryIndex(pulls), queryOf(subject, context), PEOPLE));
const numbers = (first, last) => Array.from({ length: last - first + 1 }, (_, offset) => first + offset);

it("names the narrow directory with a real record, not a busy parent or a file changed once", () => {
  const history = [
    ...numbers(1, 9).map((number) =>
      reviewed(number, [number > 3 ? "ben" : "cho"], { author: "eli", files: [`src/db/${number}.ts`] }),
    ),
    ...numbers(10, 60).map((number) => reviewed(number, ["dev"], { author: "eli", files: ["src/ui/page.ts"] })),
  ];
  expect(evidenceOf(history, pull(99, { files: ["src/db/9.ts"] })).ben).toEqual([
    { kind: "reviewed-path", path: "src/db/", count: 6, outOf: 9, pulls: [9, 8, 7] },
  ]);
});

it("reaches further back for someone with no recent or related work", () => {
  const history = numbers(1, 150).map((number) => reviewed(number, [number === 2 ? "ben" : "cho"], { author: "eli" }));
  expect(evidenceOf(history, pull(200, { files: ["new.ts"] })).ben).toEqual([
    { kind: "reviewed-path", path: "", count: 1, outOf: 150, pulls: [2] },
  ]);
});

it("speaks from the context when there is no history", () => {
  const commit = (at) => ({ by: "cho", at, paths: ["src/db/pool.ts", "other.ts"] });
  const context = {
    ownersOf: () => ["ben"],
    pathCommits: [commit(day(1)), commit(day(2)), commit(day(10))],
    maintainers: new Set(["ben"]),
    elsewhere: new Map([["eli", { recentReviews: 2 }]]),
  };
  expect(evidenceOf([], pull(9, { commits: [{ by: "dev", at: day(8), lines: 1 }] }), context)).toEqual({
    ana: [],
    ben: [{ kind: "code-owner", path: "src/db/pool.ts" }, { kind: "maintainer" }],
    cho: [{ kind: "committed-path", path: "src/db/pool.ts", count: 2 }],
    dev: [{ kind: "committed-here" }],
    eli: [{ kind: "reviews-in-organisation" }],
  });
});

it("does not take deleted accounts for one author", () => {
  const { ben } = evidenceOf([reviewed(1, ["ben"], { author: "ghost" })], pull(9, { author: "ghost" }));
  expect(ben.map((fact) => fact.kind)).toEqual(["reviewed-path"]);
});

it("states only what a plain reading of the history confirms, and something of everyone active in the year", () => {
  const actors = {
    "reviewed-path": (old) => old.reviews.map(({ by }) => by),
    "reviewed-author": (old) => old.reviews.map(({ by }) => by),
    "authored-path": (old) => [old.author],
    "commented-path": (old) => old.comments.map(({ by }) => by),
  };
  const touches = (paths, path) =>
    path === "" || paths.some((file) => (path.endsWith("/") ? file.startsWith(path) : file === path));
  const kindsSeen = new Set();
  const property = fc.property(histories, (pulls) => {
    const [subject] = pulls;
    const at = subject.createdAt + 10 * DAY;
    const earlier = pulls
      .filter((old) => old !== subject && old.createdAt < at)
      .sort((first, second) => second.createdAt - first.createdAt || second.number - first.number);
    for (const [login, facts] of gatherEvidence(new HistoryIndex(pulls), { pull: subject, at, context: {} }, PEOPLE)) {
      const active = earlier.some(
        (old) => old.createdAt >= at - YEAR && Object.values(actors).some((of) => of(old).includes(login)),
      );
      expect(facts.length > 0).toBe(active);
      expect(facts.length).toBeLessThanOrEqual(3);
      for (const { kind, path, count, outOf, pulls: cited } of facts) {
        kindsSeen.add(kind);
        const concerned = (old) =>
          path === undefined ? old.author === subject.author : touches([...old.files, ...old.laterFiles], path);
        const last = earlier.filter(concerned).slice(0, outOf);
        const theirs = last.filter((old) => actors[kind](old).includes(login)).map((old) => old.number);
        expect({ count, outOf, cited }).toEqual({
          count: theirs.length,
          outOf: last.length,
          cited: theirs.slice(0, 3),
        });
        expect(touches(subject.files, path ?? "")).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
  expect(kindsSeen).toEqual(new Set(Object.keys(actors)));
});
