import { expect, it } from "vitest";
import { pullAsOf } from "../../src/history/as-of.js";
import { linesChanged, linesCommitted } from "../../src/history/lines-changed.js";
import { day, pull as pullOf } from "./builders.js";

it("hides the rename of a file that was added later, until the pull request closes", () => {
  const renames = [
    { from: "old/a", to: "a" },
    { from: "old/b", to: "b" },
  ];
  const events = { commits: [], reviews: [], comments: [], reviewComments: [] };
  const pull = {
    number: 1,
    author: "ana",
    createdAt: 0,
    closedAt: 10,
    files: ["a"],
    laterFiles: ["b"],
    renames,
    ...events,
  };
  expect(pullAsOf(pull, 5).renames).toEqual([renames[0]]);
  expect(pullAsOf(pull, 11).renames).toEqual(renames);
});

const commit = (onDay: number, lines: number) => ({ by: "ana", at: day(onDay), lines });

it("hides the final line count until the last commit, or the close", () => {
  const grown = pullOf(1, 1, { lines: 900, commits: [commit(0, 12), commit(3, 950)], closedAt: day(5) });
  expect([1, 2, 4].map((onDay) => linesChanged(pullAsOf(grown, day(onDay))))).toEqual([12, 12, 900]);
  const widened = { ...grown, commits: [], laterFiles: ["b"] };
  expect([1, 6].map((onDay) => linesChanged(pullAsOf(widened, day(onDay))))).toEqual([NaN, 900]);
});

it("gives rankers a size that does not depend on the final line count", () => {
  const sizeAtOpening = (lines: number) =>
    linesCommitted(pullAsOf(pullOf(1, 1, { lines, commits: [commit(0, 12)] }), day(1)));
  expect([10, 5000].map(sizeAtOpening)).toEqual([12, 12]);
});

it("takes 0 lines for an unknown size", () => {
  expect(linesChanged(pullOf(1, 1, { lines: 0, commits: [commit(0, 0)] }))).toBeNaN();
});
