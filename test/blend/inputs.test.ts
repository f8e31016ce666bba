import { expect, it } from "vitest";
import { MINUTE } from "../../src/history/time.js";
import { INPUTS, measureFeatures } from "../../src/ranking/blend/features.js";
import { HistoryIndex } from "../../src/ranking/history-index.js";
import { feedbackTellsApart } from "../../src/ranking/ranker.js";
import { TRAINING_HISTORIES, trainingHistoryOf } from "../../src/training/blend/training-histories.js";
import { pull, rank, series, teamHistory } from "./team.js";

function unknownInputs(history, asked) {
  const { inputs } = measureFeatures(new HistoryIndex(history), { pull: asked, at: asked.createdAt, context: {} });
  return INPUTS.filter((_, input) => inputs[input].every(Number.isNaN)).map(({ name }) => name);
}

it("takes a missing size, or one written as 0, for unknown", () => {
  const sized = (lines) => pull(99, 30, { commits: [{ by: "ana", at: 0, lines }] });
  expect(unknownInputs(teamHistory(40), pull(99, 30, { commits: [] }))).toContain("linesChanged");
  expect(unknownInputs(teamHistory(40), sized(0))).toContain("linesChanged");
  expect(unknownInputs(teamHistory(40), sized(1))).not.toContain("linesChanged");
});

it("takes comments and requests for unknown only in a history that has none", () => {
  const landings = series(9, (number) => pull(number, number, { by: ["bob", "cy"] }));
  const { createdAt: at } = landings[0];
  const full = landings.with(0, {
    ...landings[0],
    comments: [{ by: "cy", at }],
    requests: [{ by: "ana", reviewer: "cy", at }],
  });
  for (const name of ["commented: anyMonths", "asked: anyWeeks", "hypergraph commenter", "reviewerWorkload"]) {
    expect(unknownInputs(landings, pull(99, 10))).toContain(name);
    expect(unknownInputs(full, pull(99, 10))).not.toContain(name);
  }
});

it("tells reviewers apart by titles, where authors and files say nothing", () => {
  const areas = [
    ["net: fix a leak", "bob"],
    ["ui: new button", "cy"],
  ];
  const history = series(40, (number) => {
    const [title, reviewer] = areas[Math.floor(number * Math.SQRT2 * 7) % 2];
    return pull(number, number, { title, by: [reviewer] });
  });
  expect(rank(history, pull(99, 42, { title: "net: retry" }))[0].login).toBe("bob");
  expect(rank(history, pull(99, 42, { title: "ui: dark theme" }))[0].login).toBe("cy");
});

it.each(["bob", "cy"])("prefers %s when they are awaited on the change below in the author's stack", (reviewer) => {
  const history = series(30, (number) => pull(number, number, { by: ["bob", "cy"] }));
  const below = pull(31, 31);
  const requests = [{ by: "ana", reviewer, at: below.createdAt + MINUTE }];
  const [first, second] = rank([...history, { ...below, requests }], pull(32, 31.01));
  expect(first.login).toBe(reviewer);
  expect(first.score).toBeGreaterThan(second.score);
});

it("shows feedback only where the first candidates differ by a comment", () => {
  const expecting = (...comments) => feedbackTellsApart(comments.map((feedback) => ({ feedback })));
  expect([expecting(), expecting(undefined), expecting(3), expecting(0.4, 0.6, 1.3)]).toEqual([
    false,
    false,
    false,
    false,
  ]);
  expect(expecting(0.4, undefined, 2)).toBe(true);
});

it("knows a training history by its repository, and keeps an organisation in one fold", () => {
  expect(trainingHistoryOf([], "Facebook/RocksDB").name).toBe("meta-rocksdb");
  expect(trainingHistoryOf(teamHistory(5), "acme/react")).toBeUndefined();
  for (const organisation of ["facebook", "bitcoin"]) {
    const histories = TRAINING_HISTORIES.filter(({ repository }) => repository.startsWith(organisation));
    expect(new Set(histories.map(({ fold }) => fold)).size).toBe(1);
  }
});
