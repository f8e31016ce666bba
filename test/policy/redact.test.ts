import fc from "fast-check";
import { expect, it } from "vitest";
import { styleFor } from "../../src/engine/messages/markdown.js";
import { picksComment } from "../../src/engine/messages/picks-comment.js";
import { suggestionsReply, whyReply } from "../../src/engine/messages/rankings.js";
import { nobodyAddedReply, urgentLabelFor } from "../../src/engine/messages/replies.js";
import { decide } from "../../src/policy/decide.js";
import { audienceOf, OPERATOR } from "../../src/policy/output/audience.js";
import { redact } from "../../src/policy/output/redact.js";
import { commentBody, forReaders, ownComments } from "../../src/token/comment-header.js";
import { Candidates, Excluded } from "../../src/web/pages/candidates.js";
import { configOf, inputOf, team } from "./builders.js";

const repository = { url: "https://github.com/acme/api", owner: "acme", name: "api", private: false };
const style = styleFor(repository);
const PEOPLE = ["Bob", "cy", "dee", "eve"];
const FIGURE = 7331;

/** Each line plants a name, a path or a figure that only the readers of the organisation's file may know. */
const PRIVATE_LINES = [
  'rules: [{ paths: ["{api,privatepath}/"], minLines: 4242, reviewers: [cy, acme/secretteam] }, { reviewers: [acme/secretteam], requestTeams: true }]',
  "exclude: [dee, privatelogin, acme/privateteam]",
  "pool: [bob, cy, eve, privatetypo, privateformer, acme/secretteam]",
  "fallback: [acme/secretlacking]",
  'people: { eve: { share: 0.4242, learning: ["{api,privatepath}/"] }, bob: { timezone: Asia/Tokyo } }',
  "absences: [{ who: acme/secretteam }]",
  "count: 1",
  "learner: true",
];

const worlds = fc.record({
  lines: fc.subarray(PRIVATE_LINES),
  members: fc.subarray([...PEOPLE, "ana"]),
  unavailable: fc.subarray(PEOPLE, { maxLength: 3 }),
  isTeamRequested: fc.boolean(),
  goal: fc.constantFrom(
    { kind: "fill" },
    { kind: "command", count: 2 },
    ...["away", "no-access", "declined"].map((reason) => ({ kind: "replace", people: ["Bob"], reason })),
  ),
});

/** `how` is what keeps the unavailable people from being asked. */
function decideIn({ lines, members, unavailable, isTeamRequested, goal }, how = "away") {
  const limits = how === "limit" ? unavailable.map((login) => `${login}: 0`) : [];
  const config = configOf(`limits: { people: { ${limits} } }`, { organisation: lines.join("\n") });
  const input = inputOf({
    config,
    goal,
    [how]: unavailable,
    change: { lines: 5000 },
    scores: { privatestranger: 9, Bob: 8, cy: 7, dee: 2, eve: 1 },
    workloads: { Bob: { recentRequests: FIGURE, fadedRequests: FIGURE } },
    teams: [
      team("secretteam", members, { secret: true }),
      team("secretlacking", [], { secret: true, canWrite: false }),
    ],
    reviewers: { requested: goal.people ?? [], requestedTeams: isTeamRequested ? ["secretteam"] : [] },
  });
  input.situation.directory.formerLogins = new Map([["privateformer", "fay"]]);
  const decision = decide(input);
  return {
    config,
    directory: input.situation.directory,
    goal,
    decision: { ...decision, unconstrainedPicks: decision.picks },
  };
}

/** Everything that is ever made of a decision, the header that the Action hides in its comment included. */
function outputs({ decision, goal, config }, audience) {
  const shown = redact(decision, audience);
  const page = { decision: shown, repository, pickLabel: "Requested" };
  const decisions = forReaders([{ trigger: "automatic", mode: "request", goal, madeAt: 1, decision }], audience);
  const header = commentBody("picks", "", { decisions, head: { sha: "a".repeat(40), pushedAt: 1 } });
  const [logged] = ownComments([{ isOwn: true, body: header }], { id: 1 })[0].decisions;
  const place = { repository, config, pull: { requested: ["Bob"], reviews: [] } };
  const standing = { picks: shown.picks, reviewing: [], isEarlierWithheld: false };
  return [
    JSON.stringify(shown),
    JSON.stringify([logged.goal, logged.decision]),
    picksComment([{ id: 1, mode: "request", goal, decision }], audience, place),
    suggestionsReply(shown, [], style),
    nobodyAddedReply(shown, goal, urgentLabelFor(place.pull, config, audience), style),
    ...shown.candidates.map((person) => whyReply({ ...standing, person, earlier: person }, style)),
    String(Candidates(page)),
    String(Excluded(page)),
  ].join("\n");
}

const outsiders = fc.constantFrom("public", "outside-collaborator");
const PLANTED = ["privatepath", "privatelogin", "privateteam", "privatetypo", "privateformer", "privatestranger"]
  .concat(["secretteam", "secretlacking", "4242", `${FIGURE}`])
  .concat(['"away"', '"excluded"', '"outside-pool"', "waitsFor"]);

it("shows no outside audience a name, path, team, figure or reason that it could not see for itself", () => {
  const seenByOperator = new Set();
  const property = fc.property(worlds, outsiders, (world, readers) => {
    const made = decideIn(world);
    const text = outputs(made, audienceOf({ readers, seesConfig: false }, made.config, made.directory));
    expect(PLANTED.filter((word) => text.includes(word))).toEqual([]);
    for (const word of PLANTED) if (JSON.stringify(made.decision).includes(word)) seenByOperator.add(word);
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
  // Otherwise the property could hold because nothing was planted.
  expect(PLANTED.filter((word) => !seenByOperator.has(word))).toEqual(["privatelogin"]);
});

it("names no secret team to anyone but the operator, even where they can read the config", () => {
  const property = fc.property(
    worlds,
    fc.constantFrom("public", "outside-collaborator", "members"),
    (world, readers) => {
      const made = decideIn(world);
      const audience = audienceOf({ readers, seesConfig: true }, made.config, made.directory);
      expect(outputs(made, audience)).not.toMatch(/secret(team|lacking)/);
    },
  );
  fc.assert(property, { seed: 11, numRuns: 150 });
});

it("tells an outside audience the same whether people are away, busy or at their limit", () => {
  const property = fc.property(worlds, outsiders, fc.boolean(), (world, readers, seesConfig) => {
    const [first, ...others] = ["away", "busy", "limit"].map((how) => {
      // Being away is the only one of the three that can also come from the config.
      const made = decideIn({ ...world, lines: world.lines.filter((line) => !line.startsWith("absences")) }, how);
      return outputs(made, audienceOf({ readers, seesConfig }, made.config, made.directory));
    });
    for (const other of others) expect(other).toBe(first);
  });
  fc.assert(property, { seed: 11, numRuns: 100 });
});

it("keeps nothing from the operator", () => {
  const world = {
    lines: PRIVATE_LINES,
    members: ["eve"],
    unavailable: ["cy"],
    isTeamRequested: true,
    goal: { kind: "fill" },
  };
  const { waitsFor: _, ...decision } = decideIn(world).decision;
  expect(redact(decision, OPERATOR)).toMatchObject({ candidates: decision.candidates, warnings: decision.warnings });
});
