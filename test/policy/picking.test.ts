import { describe, expect, it } from "vitest";
import { decide } from "../../src/policy/decide.js";
import { decisionOf, inputOf, NOW, picked, pull, STAFF, team } from "./builders.js";

const backend = team("backend", ["dee", "eve", "fay"]);
const reviewsOf = (first, count, file, reviewers, author = "ana") =>
  Array.from({ length: count }, (_, offset) => pull(first + offset, { files: [file], reviewers, author }));

describe("requirements", () => {
  it("takes the best two and keeps the whole ranking", () => {
    const decision = decisionOf();
    expect(decision.picks).toEqual([
      { login: "Bob", basis: { kind: "rank" } },
      { login: "cy", basis: { kind: "rank" } },
    ]);
    expect(decision.candidates.map(({ login }) => login)).toEqual(["Bob", "cy", "dee", "eve"]);
  });

  it("counts requests and reviews, each person once", () => {
    expect(picked({ reviewers: { requested: ["eve", "fay"] } })).toEqual([]);
    expect(picked({ change: { reviewers: ["Bob"] }, yaml: "count: 1" })).toEqual([]);
    expect(picked({ change: { reviewers: ["Bob", "Bob"] }, reviewers: { requested: ["bob"] } })).toEqual(["cy"]);
  });

  it("does not count bots or passers-by, but counts a reader who was invited", () => {
    const change = { reviewers: ["stranger", "gus", "fay"] };
    const facts = { yaml: "bots: [gus]", access: { fay: "read" }, reviewers: { requested: ["Copilot"] } };
    expect(picked({ ...facts, change })).toEqual(["Bob", "cy"]);
    expect(picked({ ...facts, change: { ...change, requests: [{ by: "ana", at: NOW, reviewer: "fay" }] } })).toEqual([
      "Bob",
    ]);
  });

  it("refills a removed pick only on command, and a withdrawn hand-picked request at once", () => {
    const removedAfter = (by) => ({
      reviewers: { requested: ["cy"], removed: ["Bob"] },
      change: { requests: [{ by, at: NOW, reviewer: "Bob", removedAt: NOW }] },
    });
    expect(picked(removedAfter("reviewgraph[bot]"))).toEqual([]);
    expect(picked({ ...removedAfter("reviewgraph[bot]"), goal: { kind: "command" } })).toEqual(["dee"]);
    expect(picked({ reviewers: { requested: ["cy"], removed: ["Bob"], released: ["Bob"] } })).toEqual(["dee"]);
    expect(picked({ reviewers: { removed: ["Copilot"] } })).toEqual(["Bob", "cy"]);
  });

  it("uses the fallback only for places that stay open, least loaded first", () => {
    const facts = { yaml: "fallback: [fay, gus]", workloads: { fay: { fadedRequests: 1 } } };
    expect(picked(facts)).toEqual(["Bob", "cy"]);
    const decision = decisionOf({ ...facts, scores: { cy: 1 } });
    expect(decision.picks[1]).toEqual({ login: "gus", basis: { kind: "fallback" } });
    expect(decision.candidates[1]).toMatchObject({ login: "gus", score: 0 });
    expect(picked({ scores: {} })).toEqual([]);
  });

  it("picks unranked members of a pool after the ranked ones", () => {
    expect(picked({ yaml: "pool: [fay, EVE]" })).toEqual(["eve", "fay"]);
  });
});

describe("teams and rules", () => {
  it("lets a requested team fill one place, which its best member shares", () => {
    expect(decisionOf({ teams: [backend], reviewers: { requestedTeams: ["backend"] } }).picks).toEqual([
      { login: "dee", basis: { kind: "team", team: "backend", secret: false } },
      { login: "Bob", basis: { kind: "rank" } },
    ]);
    expect(picked({ teams: [backend], reviewers: { requestedTeams: ["backend"], requested: ["fay"] } })).toEqual([
      "Bob",
    ]);
    expect(picked({ teams: [backend], reviewers: { requestedTeams: ["backend"] }, away: backend.members })).toEqual([
      "Bob",
    ]);
  });

  it("holds the cap after expanding teams and rules", () => {
    const teams = STAFF.map((login) => team(`of-${login}`, [login]));
    const reviewers = { requestedTeams: teams.map(({ slug }) => slug), requested: ["gus"] };
    expect(picked({ teams, reviewers })).toHaveLength(4);
    const yaml = "maxReviewers: 3\nrules: [{ reviewers: acme/all, count: all }]";
    expect(picked({ teams: [team("all", STAFF)], yaml })).toEqual(["Bob", "cy", "dee"]);
  });

  it("applies a rule to ignored files and old paths too, beyond the pool, within the count", () => {
    const yaml = 'pool: [bob, cy]\nrules: [{ paths: ["*.lock", db/, "!db/seeds/"], reviewers: [gus] }]';
    expect(decisionOf({ yaml, change: { files: ["a.ts", "yarn.lock"] } }).picks).toEqual([
      { login: "gus", basis: { kind: "rule", pattern: "*.lock" } },
      { login: "Bob", basis: { kind: "rank" } },
    ]);
    expect(picked({ yaml, change: { files: ["x.sql"], renames: [{ from: "db/x.sql", to: "x.sql" }] } })).toContain(
      "gus",
    );
    expect(picked({ yaml, change: { files: ["db/seeds/x.sql"] } })).toEqual(["Bob", "cy"]);
  });

  it("requests a whole team once, and never after its removal or its review", () => {
    const facts = { teams: [backend], yaml: "rules: [{ reviewers: @Acme/Backend, requestTeams: true }]" };
    expect(decisionOf(facts).teamPicks).toEqual(["backend"]);
    expect(decisionOf({ ...facts, reviewers: { requestedTeams: ["backend"] } }).teamPicks).toEqual([]);
    expect(decisionOf({ ...facts, reviewers: { removedTeams: ["backend"] } }).teamPicks).toEqual([]);
    expect(decisionOf({ ...facts, change: { reviewers: ["eve"] } }).teamPicks).toEqual([]);
  });

  it("warns of teams that are unknown or cannot write, and asks such members as can", () => {
    const yaml = "count: 1\nexclude: [acme/nobody]\nrules: [{ reviewers: acme/backend, requestTeams: true }]";
    expect(decisionOf({ yaml, teams: [{ ...backend, canWrite: false }] })).toMatchObject({
      picks: [{ login: "dee" }],
      teamPicks: [],
      warnings: [
        { kind: "unknown-team", team: "acme/nobody" },
        { kind: "team-lacks-access", team: "acme/backend" },
      ],
    });
  });
});

describe("commands", () => {
  it("picks the number asked for, on a draft too, up to the cap", () => {
    const facts = { draft: true, goal: { kind: "command", count: 2 }, reviewers: { requested: ["fay", "gus"] } };
    expect(picked(facts)).toEqual(["Bob", "cy"]);
    expect(picked({ ...facts, yaml: "maxReviewers: 3" })).toEqual(["Bob"]);
    expect(decisionOf({ ...facts, yaml: "mode: off" })).toMatchObject({ skip: { kind: "off" }, picks: [] });
  });

  it("keeps to a named team, and answers for a secret team as for an unknown one", () => {
    const goal = { kind: "command", team: "@acme/backend" };
    expect(picked({ goal, teams: [backend], yaml: "pool: [bob]" })).toEqual(["dee"]);
    const unknown = decisionOf({ goal, yaml: "fallback: [gus]" });
    expect(unknown).toMatchObject({ picks: [], warnings: [{ kind: "unknown-team" }] });
    expect(decisionOf({ goal, teams: [{ ...backend, secret: true }] })).toEqual(unknown);
  });

  it("replaces one for one, from the same team, even at the cap", () => {
    const reviewers = { requested: ["dee", "Bob"], requestedTeams: ["backend"] };
    const replace = (...people) =>
      picked({
        teams: [backend],
        reviewers,
        yaml: "maxReviewers: 2",
        goal: { kind: "replace", people, reason: "reroll" },
      });
    expect(replace("dee")).toEqual(["eve"]);
    expect(replace("Bob")).toEqual(["cy"]);
    expect(replace("Bob", "dee")).toEqual(["cy", "eve"]);
  });
});

describe("coverage and learners", () => {
  const history = [...reviewsOf(1, 5, "api/a.ts", ["Bob", "cy"]), ...reviewsOf(11, 5, "web/ui/b.ts", ["eve"])];
  const change = { files: ["api/a.ts", "api/c.ts", "web/ui/new/b.ts"] };

  it("gives each area someone who knows it, within the count", () => {
    expect(decisionOf({ history, change }).picks).toEqual([
      { login: "Bob", basis: { kind: "rank" } },
      { login: "eve", basis: { kind: "coverage", path: "web/ui/" } },
    ]);
    expect(picked({ history, change, yaml: "count: 1" })).toEqual(["Bob"]);
    expect(picked({ history })).toEqual(["Bob", "cy"]);
  });

  it("counts what existing reviewers know", () => {
    expect(picked({ history, change, reviewers: { requested: ["cy"] } })).toEqual(["eve"]);
    expect(picked({ history, change, reviewers: { requested: ["eve"] } })).toEqual(["Bob"]);
  });

  it("adds a learner only where one person knows the files", () => {
    const yaml = "learner: true\ncount: 1";
    const lonely = reviewsOf(1, 4, "api/a.ts", ["Bob"], "stranger");
    expect(decisionOf({ yaml, history: lonely }).picks[1]).toEqual({
      login: "cy",
      basis: { kind: "learner", path: "api/" },
    });
    expect(picked({ yaml, history })).toEqual(["Bob"]);
    expect(picked({ yaml: "count: 1", history: lonely })).toEqual(["Bob"]);
  });

  it("adds a learner on top of a count that a rule raised", () => {
    const lonely = reviewsOf(1, 4, "api/a.ts", ["Bob"], "stranger");
    const kinds = (yaml) =>
      decisionOf({ yaml: `learner: true\n${yaml}`, history: lonely }).picks.map(({ basis }) => basis.kind);
    expect(kinds("count: 0\nrules: [{ paths: [api/], count: 1 }]")).toEqual(["rank", "learner"]);
  });

  it("asks a member of a requested team where a rule raised the count from 0", () => {
    const facts = { teams: [backend], reviewers: { requestedTeams: ["backend"] } };
    expect(picked({ ...facts, yaml: "count: 0" })).toEqual([]);
    expect(picked({ ...facts, yaml: "count: 0\nrules: [{ paths: [api/], count: 1 }]" })).toEqual(["dee"]);
  });

  it("attaches evidence unless told not to", () => {
    const input = inputOf({ history });
    expect(decide(input).candidates[0].evidence[0]).toMatchObject({ kind: "reviewed-path", count: 5 });
    expect(decide({ ...input, evidence: false }).candidates[0].evidence).toEqual([]);
  });
});
