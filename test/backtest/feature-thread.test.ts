import { expect, it, vi } from "vitest";
import { FeatureThread } from "#built/backtest/feature-thread.js";
import { replay as replayBuilt } from "#built/backtest/run-backtest.js";
import { generateHistory } from "../../demo/generate-history.js";
import { replay } from "../../src/backtest/run-backtest.js";
import { pullAsOf } from "../../src/history/as-of.js";
import { parseCodeowners } from "../../src/policy/codeowners.js";
import { DEFAULT_CONFIG } from "../../src/policy/config/schema.js";
import { OfflineWorld } from "../../src/policy/offline-world.js";
import { measureFeatures } from "../../src/ranking/blend/features.js";
import { Timeline } from "../../src/training/timeline.js";
import { day } from "../history/builders.js";

const areas = ["api", "web"].map((directory) => ({
  directory,
  files: ["a.ts", "b.ts", "c/d.ts"],
  people: ["ana", "bob", "cy"].map((name) => `${directory}-${name}`),
}));
const pulls = generateHistory({ areas, pulls: 1500, days: 300, endsAt: day(300), seed: 1 });
const settings = { config: DEFAULT_CONFIG, codeowners: parseCodeowners("api/ @acme/api @web-cy\n") };

it("measures in a thread what the replay would", { timeout: 60_000 }, async () => {
  const thread = new FeatureThread(pulls, 100, 400, settings);
  let position = 100;
  // Each miss moves on, as a replay does, but more slowly than the thread.
  const features = await vi.waitUntil(() => thread.take(++position), { timeout: 50_000, interval: 200 });
  thread.stop();
  const timeline = new Timeline(pulls);
  const at = pulls[position].createdAt;
  timeline.advanceTo(at);
  const query = new OfflineWorld(timeline.index, settings).query(pullAsOf(pulls[position], at), at);
  const own = measureFeatures(timeline.index, query);
  expect(features).toEqual({ ...own, others: own.others.map(({ login, score }) => ({ login, score })) });
});

it("predicts the same compiled, with the thread, as from the sources, without it", { timeout: 60_000 }, () => {
  const plan = {
    ...settings,
    pulls,
    span: { from: day(100), to: day(300) },
    protocol: "replay" as const,
    contestants: [{ label: "blend", ranker: "blend" as const }],
  };
  expect(replayBuilt(plan)).toEqual(replay(plan));
});
