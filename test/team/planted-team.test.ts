import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { mersenne } from "pure-rand/generator/mersenne";
import { mean, sum } from "simple-statistics";
import { beforeAll, expect, it } from "vitest";
import { pullAsOf } from "../../src/history/as-of.js";
import { readHistoryFile, writeHistoryFile } from "../../src/history/history-file.js";
import { papers } from "../../src/papers/papers.js";
import { studyTeamFeatures } from "../../src/papers/team-features/study.js";
import { createTeamFeaturesRanker } from "../../src/papers/team-features/team-features-ranker.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { selfTuningRanker, tuneModel } from "../../src/training/schedule.js";
import { Timeline } from "../../src/training/timeline.js";
import { day, pull, queryOf, reviewed } from "./histories.js";

const STAFF = Array.from({ length: 16 }, (_, position) => `dev-${position}`);
const teamOf = (login) => `team-${STAFF.indexOf(login) % 4}`;
const SPAN = { from: day(200), to: day(301) };

/** Nine times in ten a teammate reviews, and writes more on a larger change. Files say nothing about anyone. */
function plantedHistory() {
  const generator = mersenne(3);
  const pick = (items) => items[uniformInt(generator, 0, items.length - 1)];
  const people = Object.fromEntries(STAFF.map((login) => [login, { teams: [teamOf(login)] }]));
  return Array.from({ length: 300 }, (_, position) => {
    const number = position + 1;
    const author = pick(STAFF);
    const inTeam = number % 10 !== 0;
    const reviewer = pick(STAFF.filter((login) => login !== author && (teamOf(login) === teamOf(author)) === inTeam));
    const size = pick([0, 1, 2, 3]);
    return reviewed(number, [reviewer], {
      author,
      files: [`src/${pick([..."abc"])}/${pick([..."xyz"])}.ts`],
      commits: [{ by: author, at: day(number) - 1000, lines: 10 ** size }],
      reviewComments: Array(2 ** size - 1).fill({ by: reviewer, at: day(number) + 1000 }),
      people: number === 1 ? people : undefined,
    });
  });
}

let pulls = [];
beforeAll(async () => {
  const folder = await mkdtemp(join(tmpdir(), "planted-team-"));
  await writeHistoryFile(join(folder, "history.jsonl"), plantedHistory());
  pulls = await readHistoryFile(join(folder, "history.jsonl"));
  await rm(folder, { recursive: true });
});

function replay(history) {
  const timeline = new Timeline(history);
  const ranker = selfTuningRanker("team-features", timeline.index, { papers });
  return history.flatMap((subject) => {
    timeline.advanceTo(subject.createdAt);
    const query = queryOf(pullAsOf(subject, subject.createdAt));
    if (subject.createdAt >= SPAN.from) return [{ subject, ranked: ranker.rank(query) }];
    ranker.warmUp(query);
    return [];
  });
}

const topThree = (results) =>
  mean(results.map(({ subject, ranked }) => +ranked.slice(0, 3).some(({ login }) => login === subject.reviews[0].by)));

it("the ranker finds teammates when the history file states teams, and not when it does not", () => {
  expect(topThree(replay(pulls))).toBeGreaterThan(0.85);
  expect(topThree(replay(pulls.map((each) => ({ ...each, people: undefined }))))).toBeLessThan(0.35);
});

it("chances add up to the one reviewer that each change gets", () => {
  const expected = replay(pulls).map(({ ranked }) => sum(ranked.map(({ chance }) => chance)));
  expect(Math.abs(mean(expected) - 1)).toBeLessThan(0.15);
});

it("neither way of training sees the future", () => {
  const at = day(295) + 1;
  const past = pulls.filter((each) => each.createdAt < at).map((each) => pullAsOf(each, at));
  const rankings = (history) => replay(history).map(({ ranked }) => ranked);
  expect(rankings(past)).toEqual(rankings(pulls).slice(0, 96));
  expect(tuneModel("team-features", past, at, {}, { papers })).toEqual(
    tuneModel("team-features", pulls.toReversed(), at, {}, { papers }),
  );
});

it("a stored model expects the planted feedback", () => {
  const model = JSON.parse(JSON.stringify(tuneModel("team-features", pulls, SPAN.to, {}, { papers })));
  const ranker = createTeamFeaturesRanker(new HistoryIndex(pulls), model);
  const [best] = ranker.rank(
    queryOf(
      pull(302, { author: "dev-0", files: ["src/a/x.ts"], commits: [{ by: "dev-0", at: day(301), lines: 1000 }] }),
    ),
  );
  expect(teamOf(best.login)).toBe("team-0");
  expect(best.feedback).toBeCloseTo(7, 0);
});

it("with too little history there is no model, and a ranking that claims no chance", () => {
  const history = [reviewed(1, ["ben"]), reviewed(2, ["cho"], { files: ["web/a.ts"] })];
  expect(tuneModel("team-features", history, day(50), {}, { papers })).toBeUndefined();
  for (const model of [undefined, null, { features: "others" }]) {
    expect(createTeamFeaturesRanker(new HistoryIndex(history), model).rank(queryOf(pull(50)))).toEqual([
      { login: "ben", score: expect.any(Number) },
      { login: "cho", score: expect.any(Number) },
    ]);
  }
});

it("the study names the planted causes", () => {
  const parts = ["importance", "elimination", "months"];
  const { participation, feedback } = studyTeamFeatures(pulls, SPAN, { parts, context: {}, onProgress() {} });
  const best = (rows, measure) => rows.toSorted((first, second) => second[measure] - first[measure])[0].feature;
  expect(best(participation.importance, "informationGain")).toBe("sameTeam");
  expect(best(feedback.importance, "rReliefF")).toBe("linesChanged");
  expect(participation.elimination.at(-1).weakest).toBe("sameTeam");
  expect(feedback.elimination.at(-1).weakest).toBe("linesChanged");
  expect(participation.months).toHaveLength(4 * 5);
  // Guessing scores 1 in 15, and knowing the teams about 0.28.
  expect(mean(participation.months.map(({ auprc }) => auprc))).toBeGreaterThan(0.2);
});

it("the study says what to change when a span leaves nothing to train or test on", () => {
  const settings = { parts: ["learners"], context: {}, onProgress() {} };
  expect(() => studyTeamFeatures(pulls, { from: day(5), to: day(300) }, settings)).toThrow(/later --from/);
  expect(() => studyTeamFeatures(pulls, { from: day(400), to: day(500) }, settings)).toThrow(/widen the span/);
});
