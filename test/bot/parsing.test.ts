import fc from "fast-check";
import { expect, it } from "vitest";
import { parseCommand } from "../../src/engine/syntax/parse.js";

const MONDAY = Date.parse("2026-06-01T09:00:00Z");
const GO = "/suggest-reviewers";
/** The command as it reads for someone in UTC. */
function parse(text) {
  const command = parseCommand(text, MONDAY, "Ana");
  return command?.kind === "away" ? { ...command, behind: undefined, ahead: undefined } : command;
}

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
  ["2026-05-30", "past-date"],
])("refuses the last day %j", (spelling, mistake) => {
  expect(parse(`${GO} away until ${spelling}`)).toEqual({ kind: "help", mistake });
});

const day = (text) => text && Date.parse(text);

it.each([
  ["2026-06-10 to 2026-06-20", "2026-06-10", "2026-06-20"],
  ["10 June - 20 June", "2026-06-10", "2026-06-20"],
  ["from 10 June until 20 June (Crete)", "2026-06-10", "2026-06-20"],
  ["tomorrow until friday", "2026-06-02", "2026-06-05"],
  ["from friday until tuesday", "2026-06-05", "2026-06-09"],
  ["from 28 Dec to 3 Jan", "2026-12-28", "2027-01-03"],
  ["from 1 May 2027 until 3 July", "2027-05-01", "2027-07-03"],
  ["from 10 June", "2026-06-10", undefined],
  ["from 28 May until 5 June", undefined, "2026-06-05"],
  ["from today until friday - conference", undefined, "2026-06-05"],
  ["", undefined, undefined],
  ["for 2 weeks", undefined, "2026-06-14"],
  ["for a week - Crete", undefined, "2026-06-07"],
  ["for the next three days", undefined, "2026-06-03"],
  ["for the day", undefined, "2026-06-01"],
  ["10 days", undefined, "2026-06-10"],
  ["for 2w", undefined, "2026-06-14"],
  ["for 1 month (leave)", undefined, "2026-06-30"],
  ["from friday for 2 weeks", "2026-06-05", "2026-06-18"],
  ["for 2 weeks starting 10 June", "2026-06-10", "2026-06-23"],
  ["from 10 June for a conference", "2026-06-10", undefined],
  ["until friday for a week in Crete", undefined, "2026-06-05"],
])("reads the absence %j, for oneself or a colleague", (days, first, last) => {
  const away = { kind: "away", firstDay: day(first), lastDay: day(last) };
  expect(parse(`${GO} away ${days}`)).toEqual(away);
  expect(parse(`${GO} away me ${days}`)).toEqual(away);
  expect(parse(`${GO} away @Bob ${days}`)).toEqual({ ...away, login: "bob" });
  expect(parse(`${GO} away cy ${days}`)).toEqual({ ...away, login: "cy" });
});

it.each([
  ["reroll bob - cy can stay", { kind: "reroll", people: ["bob"] }],
  ["reroll `bob` (cy can stay)", { kind: "reroll", people: ["bob"] }],
  ["reroll bob. Cy can stay", { kind: "reroll", people: ["bob"] }],
  ["reroll bob because cy asked", { kind: "reroll", people: ["bob"] }],
  ["reroll ~~cy~~ bob <!-- dee -->", { kind: "reroll", people: ["bob"] }],
  ["reroll jo-as and me, thanks!", { kind: "reroll", people: ["jo-as", "ana"] }],
  ["reroll please 🙏", { kind: "reroll", people: [] }],
  ["reroll me", { kind: "decline" }],
  ["Decline - no time this week", { kind: "decline" }],
  ["decline, I am swamped", { kind: "decline" }],
  ["request 1 - or 2 if you can", { kind: "request", count: 1 }],
  ["request acme/web.ui.", { kind: "request", team: "acme/web.ui" }],
  ["why not me?", { kind: "why", login: "ana" }],
  ["why not bob? He wrote it", { kind: "why", login: "bob" }],
  ["away jan until 5 Jan", { kind: "away", login: "jan", lastDay: day("2027-01-05") }],
  ["back now", { kind: "back" }],
  ["back @Bob", { kind: "back", login: "bob" }],
])("tells the arguments of %j from its other words", (words, command) => {
  expect(parse(`${GO} ${words}`)).toEqual(command);
});

it.each([
  ["reroll - but keep cy", "reroll"],
  ["request - 2 more", "unknown"],
  ["request bob", "request-person"],
  ["request @bob @cy", "request-person"],
  ["decline bob", "decline"],
  ["why not", "person"],
  ["back on monday", "back"],
  ["back tomorrow", "back"],
  ["back - 25 June", "back"],
  ["away - back on monday", "date"],
  ["away for a few days", "date"],
  ["away until tomorrow week", "date"],
  ["away until 25 June next year", "date"],
  ["away from friday until whenever", "date"],
  ["away from 20 June until 10 June", "range"],
  ["away from 2026-06-20 until 2026-06-10", "range"],
  ["away bob until 2026-05-30", "past-date"],
  ["away from friday for a few days", "date"],
  ["away for 2 weeks 3 days", "date"],
  ["away for 3 working days", "date"],
  ["away for 0 days", "date"],
  ["away for 2 hours", "date"],
  ["away in 2 weeks", "date"],
  ["away 2 weeks from friday", "date"],
])("does not guess at %j", (words, mistake) => {
  expect(parse(`${GO} ${words}`)).toEqual({ kind: "help", mistake });
});

it.each([
  `\uFEFF${GO} why @Bob`,
  `Hello\r\n\r\n  /SUGGEST-REVIEWERS  why\u00A0not\tbob?\r\n${GO} help`,
  `\`\`\`\n${GO} help\n\`\`\`\n${GO} why bob`,
  `\`\`\`inline\`\`\` is no fence\n${GO} why bob`,
  `<!--\n${GO} help\n-->\n${GO} why bob`,
  `> ${GO} help\n\n${GO} why **bob**`,
  `- one\n- two\n${GO} why bob`,
  `<details>\n\n${GO} why bob\n\n</details>`,
  `It takes a Vec<String>\n${GO} why bob`,
  `${GO} why bob\n\n${"<div>".repeat(13_000)}`,
  `<img src="a.png">\n${GO} why bob`,
])("finds the first command in %j", (text) => {
  expect(parse(text)).toEqual({ kind: "why", login: "bob" });
});

it.each([
  `> ${GO}`,
  `Try ${GO}`,
  `\`${GO}\``,
  `    ${GO}`,
  `~~~\r\n${GO}\r\n~~~`,
  `<!--\n${GO}\n-->`,
  `Hello <!--\n${GO}\n-->`,
  `<div>\n<!--\n\n${GO}\n\n-->`,
  `> Try\n${GO}`,
  `<blockquote>\n\n${GO}\n\n</blockquote>`,
  `<pre>\n${GO}\n</pre>`,
  `Try \`this\n${GO}\``,
  `- Try\n  \`\`\`\n  ${GO}\n  \`\`\``,
  `-\n  ${GO}`,
  `~~No:\n${GO} help~~`,
  `[a]:\n${GO}`,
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

it.each(["", "3 acme/backend", "decline", "reroll bob", "why not cy", "away for 2 weeks", "back", "help"])(
  "reads %j alike under both names",
  (words) => {
    expect(parse(`/ReviewGraph ${words}`)).toMatchObject({ kind: expect.any(String) });
    expect(parse(`/ReviewGraph ${words}`)).toEqual(parse(`${GO} ${words}`));
  },
);

it("helps with a slip in the short name, and leaves other bots' commands alone", () => {
  for (const slip of ["/review-graph decline", "/review graph decline", "/reviewgrpah decline"])
    expect(parse(slip), slip).toEqual({ kind: "help", mistake: "unknown" });
  for (const other of ["/review", "/review-app", "/reviewers bob", "/review gpt"])
    expect(parse(other), other).toBeUndefined();
});
