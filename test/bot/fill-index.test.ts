import { expect, it, vi } from "vitest";
import { generateHistory } from "../../demo/generate-history.js";
import { fillIndex } from "../../src/bot/caches/fill-index.js";
import { PullCatalogue } from "../../src/ranking/blend/pull-catalogue.js";
import { Changes } from "../../src/ranking/changes.js";
import { createRanker } from "../../src/ranking/create-ranker.js";
import { HistoryIndex, MEMORY } from "../../src/ranking/history-index.js";

const NOW = Date.parse("2026-06-01");
const areas = ["api", "web"].map((directory) => ({
  directory,
  files: ["a.ts", "b.ts", "c/d.ts"],
  people: ["ana", "bob", "cy"].map((name) => `${directory}-${name}`),
}));
const pulls = generateHistory({ areas, pulls: 450, days: 700, endsAt: NOW, seed: 1 });
const query = { pull: { ...pulls[0], number: 451, createdAt: NOW }, at: NOW, context: {} };

it("lets other work run while it fills an index", async () => {
  const index = new HistoryIndex();
  const filling = fillIndex(index, pulls, NOW - MEMORY);
  await new Promise(setImmediate);
  expect(index.pulls.length).toBeLessThan(pulls.length);
  await filling;
  expect(index.pulls).toEqual(pulls);
});

it("leaves the costly views built, and ranks as an index made in one go", async () => {
  const index = new HistoryIndex();
  await fillIndex(index, pulls.toReversed(), NOW - MEMORY);
  for (const view of [PullCatalogue, Changes]) {
    const apply = vi.spyOn(view.prototype, "apply");
    index.view(view);
    expect(apply).not.toHaveBeenCalled();
    apply.mockRestore();
  }
  const ranking = createRanker("blend", index).rank(query);
  expect(ranking).not.toEqual([]);
  expect(ranking).toEqual(createRanker("blend", new HistoryIndex(pulls)).rank(query));
});
