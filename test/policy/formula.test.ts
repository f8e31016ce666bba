import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DAY } from "../../src/history/time.js";
import { parseCodeowners } from "../../src/policy/codeowners.js";
import { workloadOf } from "../../src/policy/load.js";
import { botRequests } from "../../src/policy/offline-world.js";
import { describeReason } from "../../src/policy/output/pick-reason.js";
import { decisionOf, NOW, picked, pull, team } from "./builders.js";

const ONE = "count: 1";
const daysAgo = (days) => NOW - days * DAY;
const askedOn = (...days) => workloadOf(days.map(daysAgo), 0, NOW);
const asked = (times) => ({ recentRequests: times, fadedRequests: times });

/** Merged pull requests by ana from ten days ago, numbered from `first`. */
const reviewed = (first, count, files, reviewers, facts = {}) =>
  Array.from({ length: count }, (_, nth) =>
    pull(first + nth, { createdAt: daysAgo(10) + nth, files, reviewers, merged: true, closedAt: daysAgo(9), ...facts }),
  );
const reasonsOf = (facts) =>
  Object.fromEntries(
    decisionOf(facts).candidates.flatMap(({ login, reason }) => (reason ? [[login, describeReason(reason)]] : [])),
  );

const PEOPLE = ["Bob", "cy", "dee", "eve"];
const forEach = (arbitrary) => fc.record(Object.fromEntries(PEOPLE.map((login) => [login, arbitrary])));
const mapValues = (record, change) => Object.fromEntries(Object.entries(record).map(([key, v]) => [key, change(v)]));
const teams = fc
  .record({
    scores: forEach(fc.integer({ min: 1, max: 100 })),
    requests: forEach(fc.array(fc.integer({ min: 0, max: 45 }), { maxLength: 8 })),
    knowers: fc.subarray(PEOPLE),
  })
  .map(({ scores, requests, knowers }) => ({
    scores,
    workloads: mapValues(requests, (days) => askedOn(...days)),
    history: [...reviewed(1, 5, ["docs/x.md"], PEOPLE), ...reviewed(11, 2, ["api/a.ts"], knowers)],
  }));
const SEEDED = { seed: 20, numRuns: 150 };

it("picks as the example in docs/guide/policy.md says", () => {
  const facts = {
    history: [
      ...reviewed(1, 5, ["api/a.ts"], ["Bob", "cy"]),
      ...reviewed(11, 5, ["api/a.ts"], ["Bob"]),
      ...reviewed(21, 5, ["web/b.ts"], ["cy", "dee"]),
      ...reviewed(31, 5, ["web/b.ts"], ["dee"]),
    ],
    scores: { Bob: 100, cy: 49, dee: 16 },
    workloads: mapValues({ Bob: 13, cy: 6, dee: 2 }, asked),
  };
  expect(picked(facts)).toEqual(["cy", "dee"]);
  // By the example's table, Bob and cy are level at a `spreadLoad` of 0.103 ÷ 0.323, which is 0.32.
  expect(picked({ ...facts, yaml: "spreadLoad: 0.31" })[0]).toBe("Bob");
  expect(picked({ ...facts, yaml: "spreadLoad: 0.33" })[0]).toBe("cy");
});

it("puts a likely reviewer beside an unlikely one, and spreads the load beside a likely one", () => {
  const facts = {
    history: reviewed(1, 9, ["api/a.ts"], PEOPLE),
    scores: { Bob: 50, cy: 40, dee: 9, eve: 1 },
    workloads: mapValues({ Bob: 12, cy: 12, dee: 8, eve: 10 }, asked),
  };
  expect(picked({ ...facts, reviewers: { requested: ["Bob"] } })).toEqual(["dee"]);
  expect(picked({ ...facts, reviewers: { requested: ["eve"] } })).toEqual(["Bob"]);
});

describe("the formula has no cliffs", () => {
  it("makes the same first pick whatever the count", () => {
    const sameFirst = (facts) => picked({ ...facts, yaml: ONE })[0] === picked({ ...facts, yaml: "count: 2" })[0];
    fc.assert(fc.property(teams, sameFirst), SEEDED);
  });

  it("treats a share of 1.01 almost as a share of 1", () => {
    const changed = fc
      .sample(teams, SEEDED)
      .filter((facts) => `${picked(facts)}` !== `${picked({ ...facts, yaml: "people: { bob: { share: 1.01 } }" })}`);
    expect(changed.length).toBeLessThan(0.03 * SEEDED.numRuns);
  });

  it.each([0, 1])("keeps a 95%% candidate ahead of a 5%% one after a request %i days ago", (days) => {
    for (const history of [[], reviewed(1, 9, ["api/a.ts"], ["Bob", "cy"])]) {
      const facts = { yaml: ONE, history, workloads: { Bob: askedOn(days) } };
      expect(picked({ ...facts, scores: { Bob: 95, cy: 5 } })).toEqual(["Bob"]);
      expect(picked({ ...facts, scores: { Bob: 55, cy: 45 } })).toEqual(["cy"]);
    }
  });
});

describe("an unanswered request", () => {
  const request = { by: "ana", reviewer: "Bob", at: daysAgo(5) };
  const pickAfter = (facts) => {
    const requests = [20, 21].map((number) => pull(number, { createdAt: daysAgo(5), requests: [request], ...facts }));
    const history = [...reviewed(1, 9, ["api/a.ts"], ["Bob", "cy"]), ...requests];
    return picked({ yaml: ONE, scores: { Bob: 60, cy: 40 }, history });
  };

  it("counts against a person", () => {
    expect(pickAfter({})).toEqual(["cy"]);
  });

  it.each([
    ["was withdrawn", { requests: [{ ...request, removedAt: daysAgo(3) }] }],
    ["was answered with a comment", { comments: [{ by: "Bob", at: daysAgo(4) }] }],
    ["was answered with an inline comment", { reviewComments: [{ by: "Bob", at: daysAgo(4) }] }],
    ["was on a pull request that closed within the day", { closedAt: daysAgo(4.9), merged: false }],
    ["was made today", { requests: [{ ...request, at: daysAgo(0.5) }] }],
  ])("is not one that %s", (_, facts) => {
    expect(pickAfter(facts)).toEqual(["Bob"]);
  });
});

describe("a reviewer who writes nothing, and last answered the bot five months ago,", () => {
  const forBot = (first, count, days, reviewer) =>
    reviewed(first, count, ["api/a.ts"], [], { createdAt: daysAgo(days), closedAt: daysAgo(days - 2) }).map((each) => ({
      ...each,
      requests: botRequests(each, [reviewer]),
      reviews: [{ by: reviewer, at: daysAgo(days - 1), state: "approved" }],
    }));
  const pickAfter = (...later) => {
    const history = [...forBot(1, 30, 150, "cy"), ...forBot(31, 30, 10, "Bob"), ...forBot(61, 30, 10, "dee")];
    const workloads = { Bob: asked(20), dee: asked(20) };
    return picked({ history: [...history, ...later], scores: { Bob: 60, dee: 35, cy: 5 }, workloads });
  };

  it("is asked again", () => {
    expect(pickAfter()).toEqual(["cy", "Bob"]);
  });

  it.each([
    ["still stands", {}],
    ["was withdrawn", { removedAt: daysAgo(95) }],
  ])("fades as usual after a later request that %s", (_, facts) => {
    const requests = [{ by: "reviewgraph[bot]", reviewer: "cy", at: daysAgo(100), ...facts }];
    expect(pickAfter(pull(95, { createdAt: daysAgo(100), requests }))).toEqual(["Bob", "dee"]);
  });
});

it("sends a rule's idle reviewer nothing that the rule does not match", () => {
  const facts = {
    yaml: "rules: [{ paths: [auth/], reviewers: [eve] }]",
    history: reviewed(1, 9, ["api/a.ts"], ["Bob", "cy"]),
    scores: { Bob: 60, cy: 40, eve: 0 },
    workloads: mapValues({ Bob: 20, cy: 20 }, asked),
  };
  expect(picked(facts)).toEqual(["Bob", "cy"]);
  expect(picked({ ...facts, change: { files: ["auth/a.ts"] } })).toContain("eve");
});

describe("in a monorepo", () => {
  // Bob, cy and dee look after billing and are busy. Eve and fay look after search and are idle.
  const billing = ["Bob", "cy", "dee"];
  const history = [
    ...reviewed(1, 9, ["services/billing/a.ts"], billing),
    ...reviewed(11, 9, ["services/search/a.ts"], ["eve", "fay"], { author: "gus" }),
  ];
  const facts = {
    history,
    scores: { Bob: 30, cy: 25, eve: 20, dee: 15, fay: 10 },
    workloads: mapValues({ Bob: 20, cy: 20, dee: 20 }, asked),
    change: { files: ["services/billing/a.ts", "services/billing/old.ts"] },
    teams: [team("billing", billing)],
  };
  const codeowners = parseCodeowners("/services/billing/ @acme/billing");
  const codemod = ["services/billing/old.ts", ...Array.from({ length: 50 }, (_, nth) => `services/s${nth}/a.ts`)];

  it.each([
    ["CODEOWNERS", { codeowners, reviewers: { requestedTeams: ["billing"] } }],
    ["the config's modules", { yaml: "modules: { billing: [services/billing/] }" }],
  ])("the second reviewer is from the owning team while it has people free, going by %s", (_, owning) => {
    const withCodemod = [...history, ...reviewed(30, 1, codemod, ["eve"])];
    expect(picked({ ...facts, ...owning, history: withCodemod })).toEqual(["Bob", "cy"]);
    expect(picked({ ...facts, ...owning, away: ["cy"] })).toEqual(["Bob", "dee"]);
    expect(picked({ ...facts, ...owning, away: ["cy", "dee"] })).toEqual(["Bob", "eve"]);
    expect(reasonsOf({ ...facts, ...owning, away: ["cy"] }).eve).toMatch(/works on this part of the code/);
  });

  it("those who really know the files come before owners who do not", () => {
    const stale = parseCodeowners("/services/billing/ @eve @fay");
    expect(picked({ ...facts, codeowners: stale, yaml: ONE })).toEqual(["Bob"]);
  });

  it.each([
    ["one approval of a codemod", reviewed(30, 1, codemod, ["eve"])],
    ["an unmerged change", reviewed(30, 1, ["services/billing/old.ts"], ["Bob"], { author: "eve", merged: false })],
    ["an unreviewed change next door", [pull(30, { files: ["services/tax/a.ts"], author: "eve" })]],
  ])("%s is not knowledge", (_, extra) => {
    const change = { files: [...facts.change.files, "services/tax/new.ts"] };
    const only = { ...facts, scores: { Bob: 50, cy: 30, eve: 20 }, workloads: {} };
    const inTax = reviewed(40, 1, ["services/tax/b.ts"], ["Bob"]);
    const pickWith = (pulls) => picked({ ...only, change, history: [...history, ...inTax, ...pulls] });
    expect(pickWith(extra)).toEqual(["Bob", "cy"]);
    expect(pickWith(reviewed(30, 1, ["services/billing/old.ts"], ["eve"]))).toContain("eve");
  });
});

describe("reasons", () => {
  it("never say that load passed someone over for a pick who was asked as often", () => {
    let seen = 0;
    const agree = (facts) => {
      const reasons = decisionOf(facts).candidates.flatMap(({ reason }) => reason ?? []);
      const picks = reasons.flatMap(({ picked, load }) => (picked && load ? load.requests : []));
      const passedOver = reasons.filter(({ picked, factor }) => !picked && factor === "load");
      seen += passedOver.length;
      return passedOver.every(({ load }) => load.requests > Math.max(...picks));
    };
    fc.assert(fc.property(teams, agree), SEEDED);
    expect(seen).toBeGreaterThan(10);
  });

  it("quote no figures where it was the recency of requests that decided", () => {
    const workloads = { Bob: askedOn(1, 1, 1), cy: askedOn(29, 29, 29, 29) };
    expect(reasonsOf({ yaml: ONE, scores: { Bob: 51, cy: 49 }, workloads })).toEqual({
      Bob: "passed over for someone who was asked less lately",
      cy: "picked for having been asked less lately",
    });
  });

  it("count a renamed file once, and know it by its former name", () => {
    const history = [...reviewed(1, 3, ["api/old.ts"], ["cy"]), ...reviewed(11, 3, ["web/b.ts"], ["Bob"])];
    const change = { files: ["lib/new.ts"], renames: [{ from: "api/old.ts", to: "lib/new.ts" }] };
    expect(reasonsOf({ yaml: ONE, history, change }).cy).toMatch(/^picked for knowing.*has worked on this file;/);
  });

  it("that an older release stored can still be shown", () => {
    const stored = { picked: true, factor: "backup", load: { requests: 2, teamMean: 3.25 } };
    expect(describeReason(stored)).toBe(
      "picked so that more people know these files (asked 2 times this month; regular reviewers average 3.3)",
    );
  });
});

it("picks people who have no history when nobody else is left", () => {
  const facts = { history: reviewed(1, 5, ["api/a.ts"], ["Bob"]), scores: { Bob: 9, fay: 1, gus: 1 }, away: ["Bob"] };
  expect(picked(facts)).toEqual(["fay", "gus"]);
});
