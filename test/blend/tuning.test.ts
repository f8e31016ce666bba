import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { TRAINING_NAMES, weightsPath } from "../../scripts/blend/histories.js";
import { InputError } from "../../src/history/input-error.js";
import { DAY } from "../../src/history/time.js";
import { networkOrShipped } from "../../src/ranking/blend/blend-ranker.js";
import { measureField } from "../../src/ranking/blend/inputs.js";
import { FEEDBACK } from "../../src/ranking/blend/network.js";
import shipped from "../../src/ranking/blend/shipped-weights.json" with { type: "json" };
import { toExample, toQuestion } from "../../src/training/blend/examples.js";
import { gradient, surprise, weightOf } from "../../src/training/blend/gradient.js";
import { tuneBlend } from "../../src/training/blend/tune.js";
import { readWeightsFile } from "../../src/training/blend/weights-file.js";
import { openings } from "../../src/training/openings.js";
import { Timeline } from "../../src/training/timeline.js";
import { pull, rank, START, series, teamHistory } from "./team.js";

describe("tuning", () => {
  // A strict rota: whoever reviewed last is never next, which is the opposite of what the shipped weights expect.
  const rota = ["bob", "cy", "dee", "eli"];
  const onRota = (number) => pull(number, number / 2, { by: [rota[number % 4]] });
  const history = series(400, onRota);
  const now = START + 200.4 * DAY;

  it("learns a repository's own custom, the same way each time, as plain JSON", () => {
    const model = tuneBlend(history, now, {});
    expect(JSON.parse(JSON.stringify(model))).toEqual(tuneBlend(history, now, {}));
    const next = pull(401, 200.5);
    const chanceOfNext = (ranking) => ranking.find(({ login }) => login === rota[401 % 4]).chance;
    expect(rank(history, next, {}, model)[0].login).toBe(rota[401 % 4]);
    expect(rank(history, next)[0].login).not.toBe(rota[401 % 4]);
    expect(chanceOfNext(rank(history, next, {}, model))).toBeGreaterThan(1.5 * chanceOfNext(rank(history, next)));
  });

  it("keeps nothing that does worse on the latest pull requests", () => {
    const customEnds = series(300, (number) => pull(400 + number, 200 + number / 120, { by: ["bob"] }));
    const shortRota = history.slice(-120);
    expect(tuneBlend(shortRota, now, {})).toBeDefined();
    expect(tuneBlend([...shortRota, ...customEnds], START + 205 * DAY, {}) === undefined).toBe(true);
  });

  it("keeps nothing from too little history", () => {
    expect(tuneBlend([], now, {})).toBeUndefined();
    expect(tuneBlend(history.slice(-20), now, {})).toBeUndefined();
  });

  it("follows the true slope of the loss", () => {
    const network = networkOrShipped(undefined);
    // Feedback has a loss of its own, which this keeps from the hidden units.
    network.second.mulColumn(FEEDBACK, 0);
    const pulls = teamHistory(60);
    const timeline = new Timeline(pulls);
    const [query] = openings(timeline, pulls.slice(-1), {});
    const example = toExample(toQuestion(query, measureField(timeline.index, query), network.centre), pulls.at(-1));
    const slopes = gradient(network, [example]);
    for (const layer of ["first", "second"]) {
      for (let row = 0; row < network[layer].rows; row++) {
        const [weight, before] = [network[layer].get(row, 0), surprise(network, example)];
        network[layer].set(row, 0, weight + 1e-7);
        expect(slopes[layer].get(row, 0)).toBeCloseTo(
          (weightOf(example) * (surprise(network, example) - before)) / 1e-7,
          4,
        );
        network[layer].set(row, 0, weight);
      }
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

  it.each(TRAINING_NAMES)("that never saw %s fits today's inputs", async (name) => {
    expect(await readWeightsFile(weightsPath(name))).not.toEqual(shipped);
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
