import { mean } from "simple-statistics";
import { expect, it } from "vitest";
import { readWeightsFile } from "../../src/training/blend/weights-file.js";
import { AREAS, pull, rank, teamHistory } from "./team.js";

// Written by release 0.1, which stored a tuned model in the database in the same form.
const weights = await readWeightsFile("test/blend/first-release-weights.json");
const history = teamHistory(200);
const askedIn = (area) => pull(999, 104, { author: "newcomer", files: [`${area}/new.ts`] });

it.each(Object.entries(AREAS))("weights of the first release put the people who review %s first", (area, experts) => {
  const ranking = rank(history, askedIn(area), {}, weights);
  const best = ranking.slice(0, 3);
  expect(best.map(({ login }) => login).sort()).toEqual(experts);
  expect(mean(best.map(({ chance }) => chance))).toBeGreaterThan(0.25);
  expect(ranking).not.toEqual(rank(history, askedIn(area)));
});

it("keeps what such a model had learned", () => {
  const negated = (row) => row.map((weight, column) => (column === row.length - 2 ? -weight : weight));
  const contrary = { ...weights, first: weights.first.map(negated), second: weights.second.map(negated) };
  const worst = rank(history, askedIn("api"), {}, contrary).slice(-3);
  expect(worst.map(({ login }) => login).sort()).toEqual(AREAS.api);
});
