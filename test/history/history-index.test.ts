import { expect, it } from "vitest";
import { generateHistory } from "../../demo/generate-history.js";
import { YEAR } from "../../src/history/time.js";
import { createRanker } from "../../src/ranking/create-ranker.js";
import { DETAILED_PULLS, HistoryIndex, MEMORY, reachOf } from "../../src/ranking/history-index.js";
import { day, pull, queryFor } from "./builders.js";

it("has a horizon of two years, or less in a very busy repository, whether or not it holds the query's own", () => {
  const pulls = Array.from({ length: DETAILED_PULLS + 10 }, (_, nth) => pull(nth + 1, nth / 100));
  const own = pull(99_999, 200);
  const query = queryFor(own, day(201));
  expect(new HistoryIndex(pulls.slice(0, 50)).horizon(query)).toBe(day(201) - MEMORY);
  expect(new HistoryIndex(pulls).horizon(query)).toBe(pulls[10]!.createdAt);
  expect(new HistoryIndex([...pulls, own]).horizon(query)).toBe(pulls[10]!.createdAt);
});

it.each([100, DETAILED_PULLS + 2000, 3 * DETAILED_PULLS])("ranks the same on what is within reach of %d", (count) => {
  const areas = ["api", "web"].map((directory) => ({ directory, files: ["a", "b"], people: ["ana", "bo", "cy"] }));
  const at = day(720);
  const pulls = generateHistory({ areas, pulls: count, days: 720, endsAt: at - 1, seed: 1 });
  const query = queryFor(pulls.at(-1)!, at);
  const openings = pulls.map(({ createdAt }) => createdAt);
  const { since, horizon } = reachOf(openings, at);
  const [whole, part] = [pulls, pulls.filter(({ createdAt }) => createdAt >= since)].map(
    (held) => new HistoryIndex(held),
  );
  expect(since).toBeLessThanOrEqual(at - YEAR);
  expect([whole!.horizon(query), part!.horizon(query)]).toEqual([horizon, horizon]);
  expect(createRanker("blend", part!).rank(query)).toEqual(createRanker("blend", whole!).rank(query));
});
