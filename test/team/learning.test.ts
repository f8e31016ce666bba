import { describe, expect, it } from "vitest";
import { datasetAsOf, undersample } from "../../src/papers/team-features/examples.js";
import { association, reliefWeights } from "../../src/papers/team-features/importance.js";
import { FOREST_CLASSIFIER, FOREST_REGRESSOR } from "../../src/papers/team-features/learners/forest.js";
import { LINEAR_REGRESSION, LINEAR_SVC, LOGISTIC_REGRESSION } from "../../src/papers/team-features/learners/linear.js";
import { NEAREST_NEIGHBOURS } from "../../src/papers/team-features/learners/neighbours.js";
import { feedbackScores, participationScores } from "../../src/papers/team-features/metrics.js";
import { day, pull, reviewed } from "./histories.js";

const near = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, 6)]));
const examples = (count, rowOf, targetOf) => {
  const rows = Array.from({ length: count }, (_, position) => rowOf(position));
  return { rows, targets: rows.map(targetOf), missed: 0 };
};

describe("metrics", () => {
  it("scores participation, with a reviewer who was no candidate as a miss", () => {
    const scores = participationScores([0.9, 0.8, 0.6, 0.4, 0.1], { targets: [1, 0, 1, 1, 0], missed: 1 });
    expect(scores).toEqual(near({ precision: 2 / 3, recall: 2 / 4, f1: 4 / 7, auprc: (1 + 2 / 3 + 3 / 4) / 4 }));
  });

  it("gives a constant score the base rate, and no precision", () => {
    const scores = participationScores([0.2, 0.2, 0.2, 0.2], { targets: [1, 0, 0, 0], missed: 0 });
    expect(scores).toEqual({ precision: NaN, recall: 0, f1: 0, auprc: 0.25 });
  });

  it("scores feedback", () => {
    const scores = feedbackScores([1, 3, 2], { targets: [1, 2, 3], missed: 0 });
    expect(scores).toEqual(near({ rmse: Math.sqrt(2 / 3), r: 0.5, r2: 0 }));
  });

  it("measures association", () => {
    const gain = 1 + 0.75 * Math.log2(0.75) + 0.25 * Math.log2(0.25);
    expect(association([0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 1, 0, 1, 1, 1])).toEqual(
      near({ informationGain: gain, gini: 0.125, gainRatio: gain, chiSquared: 2 }),
    );
  });

  it("gives RReliefF weight to the column that the target follows", () => {
    const rowOf = (position) => [position % 13, position % 17, NaN];
    const [useful, noise, unknown] = reliefWeights(examples(221, rowOf, ([first]) => first));
    expect(useful).toBeGreaterThan(0.05);
    expect(noise).toBeLessThan(0);
    expect(unknown).toBe(0);
  });
});

describe("learners", () => {
  const rowOf = (position) => [position % 10, position % 7, NaN];
  const probes = [
    [1, 3, NaN],
    [8, 3, NaN],
  ];

  it.each([LOGISTIC_REGRESSION, LINEAR_SVC, FOREST_CLASSIFIER])("$name separates two classes", (learner) => {
    const [no, yes] = learner.fit(
      examples(280, rowOf, ([first]) => Number(first >= 5)),
      learner.grid.at(-1),
    )(probes);
    expect(no).toBeLessThan(0.3);
    expect(yes).toBeGreaterThan(0.7);
  });

  it.each([LINEAR_REGRESSION, NEAREST_NEIGHBOURS, FOREST_REGRESSOR])("$name follows a line", (learner) => {
    const { rows, targets } = examples(280, rowOf, ([first]) => 2 * first + 1);
    const predictions = learner.fit({ rows, targets }, learner.grid[0])(rows);
    expect(feedbackScores(predictions, { targets }).r2).toBeGreaterThan(0.75);
  });

  it("kNN favours no target among equally near rows", () => {
    const tied = examples(
      400,
      () => [0],
      (_, position) => position % 2,
    );
    expect(NEAREST_NEIGHBOURS.fit(tied, 60)([[0]])[0]).toBeCloseTo(0.5, 0.5);
  });
});

describe("training examples", () => {
  const datasetOf = (subject, moment = day(100)) =>
    datasetAsOf([{ number: 1, logins: ["ben", "cho"], rows: [[1], [2]] }], () => subject, moment);

  it("hold what had happened by the time of training", () => {
    const comments = [2, 3, 20].map((days) => ({ by: "ben", at: day(days) }));
    const subject = reviewed(1, ["ben", "dev"], { comments });
    subject.reviews.push({ by: "cho", at: day(20) });
    expect(datasetOf(subject, day(10))).toEqual({
      participation: { rows: [[1], [2]], targets: [1, 0], missed: 1 },
      feedback: { rows: [[1]], targets: [Math.log1p(2)], missed: 0 },
    });
  });

  it.each([
    ["a bot's change", reviewed(1, ["ben"], { author: "renovate[bot]" })],
    ["over 5,000 lines", reviewed(1, ["ben"], { lines: 5001 })],
    ["a review of over 30 days", reviewed(1, ["ben"], { closedAt: day(32) })],
    ["a review that has just begun", reviewed(1, ["ben"], { createdAt: day(99) })],
    ["an unreviewed change", pull(1)],
  ])("leave out %s", (_, subject) => {
    expect(datasetOf(subject).participation.rows).toEqual([]);
  });

  it("keep every reviewer when undersampled", () => {
    const all = examples(
      110,
      (position) => [position],
      ([position]) => Number(position < 10),
    );
    expect(undersample(all, 0.25).targets).toEqual([...Array(10).fill(1), ...Array(25).fill(0)]);
  });
});
