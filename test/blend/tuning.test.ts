import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { InputError } from "../../src/history/input-error.js";
import { DAY } from "../../src/history/time.js";
import { papers } from "../../src/papers/papers.js";
import { measureFeatures } from "../../src/ranking/blend/features.js";
import { networkOrShipped } from "../../src/ranking/blend/model.js";
import shipped from "../../src/ranking/blend/shipped-weights.json" with { type: "json" };
import { toExample, toObservation } from "../../src/training/blend/examples.js";
import { gradient, loss } from "../../src/training/blend/gradient.js";
import { FOLDS, foldWeightsPath } from "../../src/training/blend/training-histories.js";
import { readWeightsFile } from "../../src/training/blend/weights-file.js";
import { openings } from "../../src/training/openings.js";
import { seededRandom } from "../../src/training/sampling.js";
import { selfTuningRanker, tuneModel, warmUpStart } from "../../src/training/schedule.js";
import { Timeline } from "../../src/training/timeline.js";
import { pull, rank, START, series, teamHistory } from "./team.js";

describe("tuning", () => {
  // A strict rota: whoever reviewed last is never next, which is the opposite of what the shipped weights expect.
  const rota = ["bob", "cy", "dee", "eli"];
  const onRota = (number) => pull(number, 100 + number / 4, { by: [rota[number % 4]] });
  const history = series(400, onRota);
  const now = START + 200.2 * DAY;

  it("learns a repository's own custom, the same way each time, as plain JSON", () => {
    const model = tuneModel("blend", history, now, {});
    expect(JSON.parse(JSON.stringify(model))).toEqual(tuneModel("blend", history, now, {}));
    const next = pull(401, 200.25);
    const chanceOfNext = (ranking) => ranking.find(({ login }) => login === rota[401 % 4]).chance;
    expect(rank(history, next, {}, model)[0].login).toBe(rota[401 % 4]);
    expect(chanceOfNext(rank(history, next))).toBeLessThan(0.4);
    expect(chanceOfNext(rank(history, next, {}, model))).toBeGreaterThan(1.5 * chanceOfNext(rank(history, next)));
  });

  it("keeps nothing that does worse on the latest pull requests", () => {
    const customEnds = series(300, (number) => pull(400 + number, 200 + number / 120, { by: ["bob"] }));
    const shortRota = history.slice(-120);
    expect(tuneModel("blend", shortRota, now, {}).first).not.toEqual(shipped.first);
    expect(tuneModel("blend", [...shortRota, ...customEnds], START + 210 * DAY, {}).first).toEqual(shipped.first);
  });

  it.each(["blend", "team-features"])(
    "stores for %s the model that a backtest from that moment begins with",
    (name) => {
      const pulls = teamHistory(200);
      const at = pulls[180].createdAt;
      const timeline = new Timeline(pulls);
      const ranker = selfTuningRanker(name, timeline.index, { papers });
      const seen = pulls.slice(0, 181).filter(({ createdAt }) => createdAt >= warmUpStart(pulls, at));
      for (const query of openings(timeline, seen, {})) ranker.rank(query);
      expect(ranker.modelAt(at)).toBeDefined();
      expect(tuneModel(name, pulls, at, {}, { papers })).toEqual(ranker.modelAt(at));
    },
  );

  it("does not see a pull request's final size at its opening", () => {
    const sized = (lines) =>
      teamHistory(120).map((made) => ({
        ...made,
        lines: lines * made.number,
        commits: [{ by: made.author, at: made.createdAt + 3 * DAY, lines: lines * made.number }],
      }));
    // The commits' sizes still reach the hypergraph later, so only the stated totals differ.
    const restated = sized(1).map((made) => ({ ...made, lines: 9000 - made.number }));
    expect(tuneModel("blend", restated, START + 61 * DAY, {})).toEqual(
      tuneModel("blend", sized(1), START + 61 * DAY, {}),
    );
  });

  it("calibrates chances on the repository's own record", () => {
    // One of the three reviews at random, whatever came before.
    const random = seededRandom(1);
    const lottery = series(300, (number) => pull(number, number / 2, { by: [rota[Math.floor(3 * random())]] }));
    const model = tuneModel("blend", lottery, START + 150.4 * DAY, {});
    expect(model.calibration).not.toEqual(shipped.calibration);
    for (const { chance } of rank(lottery, pull(301, 150.5), {}, model))
      expect(Math.abs(chance - 1 / 3)).toBeLessThan(0.08);
  });

  it("keeps nothing from too little history", () => {
    expect(tuneModel("blend", [], now, {})).toBeUndefined();
    expect(tuneModel("blend", history.slice(-20), now, {})).toBeUndefined();
  });

  it("follows the true slope of the loss", () => {
    const network = networkOrShipped(undefined);
    // Without comments there is no loss of feedback, which `loss` leaves out.
    const pulls = teamHistory(60).map((made) => ({ ...made, reviewComments: [] }));
    const timeline = new Timeline(pulls);
    const [query] = openings(timeline, pulls.slice(-1), {});
    const example = toExample(
      toObservation(query, measureFeatures(timeline.index, query), network.centre),
      pulls.at(-1),
    );
    const slopes = gradient(network, [example]);
    const before = loss(network, example);
    for (const layer of ["first", "second"]) {
      expect(slopes[layer].some((slope) => Math.abs(slope) > 0.01)).toBe(true);
      network[layer].forEach((weight, position) => {
        network[layer][position] = weight + 1e-7;
        expect(slopes[layer][position]).toBeCloseTo((loss(network, example) - before) / 1e-7, 4);
        network[layer][position] = weight;
      });
    }
  });
});

describe("a weights file", () => {
  const folder = mkdtempSync(join(tmpdir(), "weights-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const read = (text) => {
    writeFileSync(join(folder, "weights.json"), text);
    return readWeightsFile(join(folder, "weights.json"));
  };

  it.each(FOLDS)("that never saw fold %s fits today's inputs", async (fold) => {
    expect(await readWeightsFile(foldWeightsPath(fold))).not.toEqual(shipped);
  });

  it("may start with a byte-order mark", async () => {
    expect(await read(`\uFEFF${JSON.stringify(shipped)}\r\n`)).toEqual(shipped);
  });

  it("is refused with the cause", async () => {
    await expect(readWeightsFile(join(folder, "none.json"))).rejects.toThrow(/none\.json.*no such file/);
    await expect(read("{")).rejects.toThrow(/not JSON/);
    await expect(read(JSON.stringify({ ...shipped, inputs: ["old"] }))).rejects.toThrow(InputError);
    await expect(read("[]")).rejects.toThrow(/npm run train/);
  });
});
