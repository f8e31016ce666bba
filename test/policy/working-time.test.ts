import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { HOUR } from "../../src/history/time.js";
import { loadConfig } from "../../src/policy/config/load.js";
import { timeUntilAtWork, workingDaysBetween } from "../../src/policy/working-time.js";

const read = (entry) => loadConfig({ repository: `people:\n  ana: { ${entry} }` });
const schedule = (entry) => read(entry).config!.people.ana;
const BERLIN = "timezone: Europe/Berlin";

describe("working days", () => {
  it.each([
    ["", "2030-06-10T09:00Z", "2030-06-11T21:00Z", 1.5],
    ["", "2030-06-14T12:00Z", "2030-06-17T12:00Z", 1],
    ["", "2030-06-15T00:00Z", "2030-06-17T00:00Z", 0],
    ["share: 0.5", "2030-06-16T08:00Z", "2030-06-30T20:00Z", 10],
    ["", "2030-06-12T00:00Z", "2030-06-11T00:00Z", 0],
    [`${BERLIN}, days: [mon, tue, wed]`, "2030-06-12T13:00+02:00", "2030-06-17T13:00+02:00", 1],
    // The clocks go forward on 31 March, and back on 27 October.
    [BERLIN, "2030-03-29T13:00+01:00", "2030-04-01T13:00+02:00", 1],
    [BERLIN, "2030-10-25T13:00+02:00", "2030-10-28T13:00+01:00", 1],
    [`${BERLIN}, days: sun, hours: 0-24`, "2030-03-31T00:00+01:00", "2030-04-01T00:00+02:00", 1],
    [`${BERLIN}, days: fri, hours: "22:00-06:00"`, "2030-06-15T02:00+02:00", "2030-06-18T00:00Z", 0.5],
    ["timezone: Pacific/Kiritimati", "2030-06-09T19:00Z", "2030-06-09T23:00Z", 0.5],
  ])("with { %s } from %s to %s are %d", (entry, from, to, days) => {
    expect(workingDaysBetween(Date.parse(from), Date.parse(to), schedule(entry))).toBe(days);
  });

  it("add up over any split, and begin to run when the person is next at work", () => {
    const time = fc.integer({ min: 0, max: 24 * 400 }).map((hours) => Date.UTC(2030, 0) + hours * HOUR);
    const entries = fc.tuple(
      fc.constantFrom("Europe/Berlin", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Australia/Lord_Howe"),
      fc.constantFrom("mon-fri", "sun-thu", "sun"),
      fc.constantFrom("9-17", "22-6", "0-24"),
    );
    const property = fc.property(entries, time, time, time, ([zone, days, hours], ...times) => {
      const own = schedule(`timezone: ${zone}, days: ${days}, hours: ${hours}`);
      const [a, b, c] = times.sort((first, second) => first - second);
      expect(workingDaysBetween(a, b, own) + workingDaysBetween(b, c, own)).toBeCloseTo(workingDaysBetween(a, c, own));
      const start = a + timeUntilAtWork(a, own);
      expect(workingDaysBetween(a, start, own)).toBe(0);
      expect(workingDaysBetween(start, start + 1, own)).toBeGreaterThan(0);
    });
    fc.assert(property, { seed: 14, numRuns: 60 });
  });
});

it.each([
  [BERLIN, "2030-06-11T08:00Z", 0],
  ["timezone: America/Los_Angeles", "2030-06-11T08:00Z", 8],
  [BERLIN, "2030-03-29T16:00Z", 63],
  ["", "2030-06-16T20:00Z", 4],
])("with { %s } at %s, work begins in %d hours", (entry, at, hours) => {
  expect(timeUntilAtWork(Date.parse(at), schedule(entry))).toBe(hours * HOUR);
});

describe("a schedule as people type it", () => {
  it.each([
    'timezone: america/new york, days: [Wednesday, MON, tues], hours: "9am to 5:30pm"',
    "timezone: America/New_York, days: Mon-Wed, hours: 9 – 17.30",
  ])("%s", (entry) => {
    expect(schedule(entry)).toEqual({
      timezone: "America/New_York",
      days: ["mon", "tue", "wed"],
      hours: "09:00-17:30",
    });
  });

  it.each([
    ["timezone: Berlin", 'Did you mean "Europe/Berlin"?'],
    ["timezone: Europe/Berln", 'Did you mean "Europe/Berlin"?'],
    ["timezone: BST", "follows your clock changes"],
    ["timezone: UTC+2", "follows your clock changes"],
    ["hours: 9-5", "24-hour clock"],
    ["hours: 9", "24-hour clock"],
    ["days: [mon, t]", '"t", which is not a day'],
    ["days: []", "is empty"],
    ["share: 0", "under exclude"],
    ["share: 50", "Half the usual load is 0.5"],
  ])("refuses %s", (entry, message) => {
    expect(read(entry).problems).toMatchObject([{ line: 2, message: expect.stringContaining(message) }]);
  });
});
