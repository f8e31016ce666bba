import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { foldWeightsPath, TRAINING_HISTORIES } from "../../src/training/blend/training-histories.js";
import { reviewgraph } from "./run-cli.js";

const HISTORIES = "../shared/history";

describe.skipIf(!existsSync(HISTORIES))("on real history", () => {
  const folder = mkdtempSync(join(tmpdir(), "real-history-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  const backtest = (name: string, from: string, to: string, ...args: string[]) =>
    JSON.parse(
      reviewgraph("backtest", `${HISTORIES}/${name}.jsonl.gz`, "--from", from, "--to", to, "--json", ...args).stdout,
    ).rankers;

  // secp256k1 has what could make the two differ: unreviewed pull requests, self-reviews and reviews after the merge.
  it("agrees with the independent scorer", () => {
    const predictions = join(folder, "predictions.jsonl");
    const span = ["2019-01-01", "2026-01-01"] as const;
    const [ours] = backtest("secp256k1", ...span, "--ranker", "hypergraph", "--predictions", predictions);
    const scorer = [`${HISTORIES}/score.py`, `${HISTORIES}/secp256k1.jsonl.gz`, predictions, ...span];
    const theirs: Record<string, number> = JSON.parse(execFileSync("python3", scorer, { encoding: "utf8" }));
    expect(Object.keys(theirs)).toHaveLength(8);
    for (const [metric, value] of Object.entries(theirs))
      expect(Math.abs(ours[metric] - value), metric).toBeLessThan(0.0501);
  });

  // jgit has outside reviewers, requests, unreviewed changes and people who come and go. Its span ends within a quarter.
  it("simulates the world of the independent script", () => {
    const picks = join(folder, "picks.jsonl");
    const [history, ...span] = [`${HISTORIES}/jgit.jsonl.gz`, "2025-02-01", "2025-11-15"] as const;
    const options = ["--protocol", "obeyed", "--ranker", "hypergraph", "--predictions", picks, "--json"];
    const { rankers, real, rotation } = JSON.parse(
      reviewgraph("backtest", history, "--from", span[0], "--to", span[1], ...options).stdout,
    );
    const theirs = JSON.parse(
      execFileSync("python3", [`${HISTORIES}/outcomes.py`, history, picks, ...span], { encoding: "utf8" }),
    );
    for (const [chooser, ours] of Object.entries({ picked: rankers[0], real, rotation })) {
      expect(Object.keys(theirs[chooser])).toHaveLength(7);
      for (const [figure, value] of Object.entries<number>(theirs[chooser]))
        expect(Math.abs(ours[figure] - value), `${chooser} ${figure}`).toBeLessThan(0.0501);
    }
  });

  // These are rows of docs/methods/load.md. A small change alters every later pick, so each figure has some room.
  it.each([
    ["bmcweb", { expertise: 94.4, strangers: 4.0, silent: 6.5, gini: 44.1, busiest: 22.4 }],
    ["khan-perseus", { expertise: 88.7, strangers: 2.8, silent: 1.4, gini: 29.9, busiest: 15.7 }],
    ["odl-netconf", { expertise: 93.7, strangers: 3.7, silent: 3.4, gini: 26.6, busiest: 23.2 }],
  ])("keeps the published figures for %s, when it obeys a default installation", { timeout: 120_000 }, (name, said) => {
    const weights = foldWeightsPath(TRAINING_HISTORIES.find((history) => history.name === name).fold);
    const [got] = backtest(name, "2024-07-01", "2026-07-01", "--weights", weights, "--protocol", "obeyed");
    expect(got.expertise).toBeGreaterThan(said.expertise - 1);
    expect(got.strangers).toBeLessThan(said.strangers + 1);
    expect(got.silent).toBeLessThan(said.silent + 1.5);
    expect(got.gini).toBeLessThan(said.gini + 3);
    expect(got.busiest).toBeLessThan(said.busiest + 2);
  });

  // Each floor is one point under the measured top-1 and top-3. Raise it when a ranker improves.
  it.each([
    ["replay", { hypergraph: [47.0, 75.6], "most-active": [25.4, 59.9] }],
    [
      "paper",
      { hypergraph: [40.8, 74.4], hgrec: [39.6, 71.9], cn: [37.7, 71.7], revfinder: [25.8, 59.1], chrev: [21.6, 42.6] },
    ],
  ])("keeps its accuracy on a year of react under %s", (protocol, floors) => {
    const rows = backtest(
      "react",
      "2019-06-01",
      "2020-06-01",
      "--protocol",
      protocol,
      "--ranker",
      Object.keys(floors).join(),
    );
    Object.entries(floors).forEach(([name, [top1, top3]], position) => {
      expect(rows[position].top1, name).toBeGreaterThanOrEqual(top1!);
      expect(rows[position].top3, name).toBeGreaterThanOrEqual(top3!);
    });
  });
});
