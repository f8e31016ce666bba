import fc from "fast-check";
import { expect, it } from "vitest";
import { parseCommand } from "../../src/engine/commands/parse.js";

const MONDAY = Date.parse("2026-06-01T09:00:00Z");
const GO = "/suggest-reviewers";
const parse = (text) => parseCommand(text, MONDAY);

it.each([
  [
    "2026-06-25",
    "2026-06-25 2026/6/25 2026.06.25 2026-06-25T10:00:00Z 25/06/2026 6/25/2026 25.6.2026 25-Jun-2026".split(" "),
  ],
  ["2026-06-25", ["25 June", "June 25", "jun. 25th", "25. Jun", "the 25th of June", "June 25, 2026."]],
  ["2026-06-25", ["Thursday, 25 June 2026", "25 June (conference)", "25 June to see family"]],
  ["2027-03-05", ["5 March", "Mar 5"]],
  ["2026-06-01", ["today", "1 June"]],
  ["2026-06-02", ["tomorrow", "Tuesday"]],
  ["2026-06-08", ["mon"]],
  ["2026-07-07", ["07/07/2026"]],
])("reads the last day %s", (day, spellings) => {
  for (const spelling of spellings) {
    expect(parse(`${GO} away until ${spelling}`), spelling).toEqual({ kind: "away", lastDay: Date.parse(day) });
  }
});

it.each([
  ["07/08/2026", "date"],
  ["30 February", "date"],
  ["25 June 26", "date"],
  ["next week", "date"],
  ["friday week", "date"],
  ["", "date"],
  ["2026-05-31", "past-date"],
])("refuses the last day %j", (spelling, mistake) => {
  expect(parse(`${GO} away until ${spelling}`)).toEqual({ kind: "help", mistake });
});

it.each(["2026-06-10 to 2026-06-20", "10 June - 20 June", "tomorrow until friday", "from 10 June until 20 June"])(
  "does not take the first day of %j for the last",
  (range) => {
    expect(parse(`${GO} away ${range}`)).toEqual({ kind: "help", mistake: "range" });
  },
);

it.each([
  `\uFEFF${GO} why @Bob`,
  `Hello\r\n\r\n  /SUGGEST-REVIEWERS  why\u00A0not\tbob?\r\n${GO} help`,
  `\`\`\`\n${GO} help\n\`\`\`\n${GO} why bob`,
  `\`\`\`inline\`\`\` is no fence\n${GO} why bob`,
])("finds the first command in %j", (text) => {
  expect(parse(text)).toEqual({ kind: "why", login: "bob" });
});

it.each([
  `> ${GO}`,
  `Try ${GO}`,
  `\`${GO}\``,
  `    ${GO}`,
  `~~~\r\n${GO}\r\n~~~`,
  "/request-reviewers",
  "/usr/bin/env",
])("finds no command in %j", (text) => {
  expect(parse(text)).toBeUndefined();
});

it.each([
  "/suggest reviewers",
  "/suggest_reviewer",
  `${GO} 0`,
  `${GO} 2 3`,
  `${GO} re-roll`,
  `${GO} why`,
  `${GO} why a b`,
])("takes %j for a mistake", (text) => {
  expect(parse(text)).toMatchObject({ kind: "help", mistake: expect.any(String) });
});

it("keeps nothing but names and numbers of what follows the command", () => {
  const verb = fc.constantFrom("", "request", "reroll", "why", "away", "away until");
  fc.assert(
    fc.property(verb, fc.string({ unit: fc.constantFrom(..."a1-/@ .,`<|*[]") }), (word, rest) => {
      const values = Object.values(parse(`${GO} ${word} ${rest}`)).flat();
      for (const value of values) expect(String(value)).toMatch(/^[\w./-]+$/);
    }),
    { seed: 5, numRuns: 500 },
  );
});
