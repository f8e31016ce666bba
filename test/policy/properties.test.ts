import fc from "fast-check";
import { expect, it } from "vitest";
import { withDefaults } from "../../src/policy/config/schema.js";
import { decisionOf, pull, STAFF, team } from "./builders.js";

const PEOPLE = [...STAFF, "hal", "Ivy", "helper[bot]", "ghost"];
const few = fc.subarray(PEOPLE, { maxLength: 2 });
const many = fc.shuffledSubarray(PEOPLE);
const names = fc.subarray([...PEOPLE.map((login) => `@${login.toUpperCase()}`), "acme/red", "acme/blue", "acme/none"], {
  minLength: 1,
});
const files = fc.subarray(["api/a.ts", "web/b.ts", "docs/c.md"], { minLength: 1 });
const slugs = fc.subarray(["red", "blue"]);

const worlds = fc.record({
  ranked: many,
  red: many,
  blue: many,
  lists: fc.record({
    gone: few,
    readers: few,
    away: few,
    busy: few,
    excluded: few,
    bots: few,
    full: few,
    reviewed: few,
  }),
  reviewers: fc.record({ requested: few, removed: few, refused: few, requestedTeams: slugs, removedTeams: slugs }),
  settings: fc.record(
    {
      count: fc.nat(4),
      maxReviewers: fc.integer({ min: 1, max: 6 }),
      learner: fc.boolean(),
      pool: names,
      fallback: names,
      rules: fc.array(
        fc.record({ paths: files, reviewers: names, count: fc.constantFrom(1, 2, "all"), requestTeams: fc.boolean() }),
        { maxLength: 2 },
      ),
    },
    { requiredKeys: [] },
  ),
  files,
  history: fc.array(fc.record({ files, reviewers: few }), { maxLength: 12 }),
});

function factsOf({ ranked, red, blue, lists, reviewers, settings, files, history }) {
  const levelOf = (login) =>
    lists.gone.includes(login) ? undefined : lists.readers.includes(login) ? "read" : "write";
  return {
    config: withDefaults({ ...settings, exclude: lists.excluded, bots: lists.bots, limits: { default: 5 } }),
    scores: Object.fromEntries(ranked.map((login, position) => [login, 1 / (1 + position)])),
    teams: [team("red", red), team("blue", blue)],
    access: Object.fromEntries(PEOPLE.map((login) => [login, levelOf(login)])),
    workloads: Object.fromEntries(lists.full.map((login) => [login, { openReviews: 5 }])),
    away: lists.away,
    busy: lists.busy,
    reviewers,
    change: { files, reviewers: lists.reviewed },
    history: history.map((facts, number) => pull(number, facts)),
  };
}

it("never picks anyone ineligible, twice or past the cap", () => {
  const goals = fc.constantFrom(
    { kind: "fill" },
    { kind: "command", count: 3 },
    { kind: "command", team: "red" },
    { kind: "replace", people: ["cy"], reason: "reroll" },
  );
  let picksSeen = 0;
  fc.assert(
    fc.property(worlds, goals, (world, goal) => {
      const facts = factsOf(world);
      const decision = decisionOf({ ...facts, goal });
      const { requested, removed, refused, requestedTeams, removedTeams } = world.reviewers;
      const barred = [
        "ana",
        "helper[bot]",
        "ghost",
        Object.values(world.lists),
        requested,
        removed,
        refused,
        goal.people,
      ].flat(2);
      const logins = decision.picks.map((pick) => pick.login);
      picksSeen += logins.length;
      expect(logins.filter((login) => barred.includes(login) || !PEOPLE.includes(login))).toEqual([]);
      expect(new Set(logins).size).toBe(logins.length);
      expect(logins.length + decision.teamPicks.length).toBeLessThanOrEqual(facts.config.maxReviewers);
      expect(decision.teamPicks.filter((slug) => [...requestedTeams, ...removedTeams].includes(slug))).toEqual([]);
      const pickable = decision.candidates.filter((candidate) => !candidate.exclusion).map(({ login }) => login);
      expect(pickable).toEqual(expect.arrayContaining(logins));
      expect(JSON.parse(JSON.stringify(decision))).toEqual(decision);
    }),
    { seed: 5, numRuns: 1000 },
  );
  expect(picksSeen).toBeGreaterThan(300);
});

it("asks nobody more when a round is repeated after its requests were made", () => {
  fc.assert(
    fc.property(worlds, (world) => {
      const facts = factsOf(world);
      const first = decisionOf(facts);
      const reviewers = {
        ...world.reviewers,
        requested: [...world.reviewers.requested, ...first.picks.map((pick) => pick.login)],
        requestedTeams: [...world.reviewers.requestedTeams, ...first.teamPicks],
      };
      expect(decisionOf({ ...facts, reviewers })).toMatchObject({ picks: [], teamPicks: [] });
    }),
    { seed: 6, numRuns: 1000 },
  );
});
