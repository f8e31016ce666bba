import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../src/history/time.js";
import { LoadLog } from "../../src/policy/load.js";
import { countRequests } from "../../src/store/dashboard/requests.js";
import { listTeamRequests } from "../../src/store/dashboard/team-requests.js";
import { listLoads } from "../../src/store/workloads.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { readSection } from "../web/visitor.js";
import { changes, useScenes, WRITERS } from "./scene.js";

const scene = useScenes({ app: { pages: createDashboard } });
const ONE = "count: 1\nspreadLoad: 0\n";
const AGENTS = "agents: [app/acme-agent, Helper]\n";
const URGENT = "urgent: { labels: [hotfix] }\n";
const commentOn = (pull) => pull.appComments[0]?.body;

describe.each(["acme-agent[bot]", "helper", "copilot-swe-agent[bot]"])("the agent %s", (author) => {
  it("makes its prompter the author, for whom its request is no load", async () => {
    const stage = await scene({ config: `${ONE}${AGENTS}limits: { default: 1 }`, people: [...WRITERS, "helper"] });
    const { open, settle, say, services, repository, installation, clock } = stage;
    const pull = await open({ author, reviewers: ["bob"] });
    expect(pull.requested).toEqual(["bob", "cy"]);
    expect((await say(pull, "ana", "/reviewgraph why bob")).reply).toContain("is the author");

    const { sql } = services.database;
    const { index } = await services.graphs.current(repository.id);
    const stored = await listLoads(
      sql,
      { installationId: installation.id, repositoryId: repository.id, number: 0 },
      clock.now,
    );
    const counted = await countRequests(sql, [repository.id], clock.now, DAY);
    expect([
      stored.map(({ login }) => login),
      [
        ...index
          .view(LoadLog)
          .workloads({ agents: ["acme-agent[bot]", "helper"] }, clock.now, 0)
          .keys(),
      ],
      counted.filter(({ latest }) => latest > 0).map(({ login }) => login),
    ]).toEqual([["cy"], ["cy"], ["cy"]]);
    const teams = ["bob", "cy"].map((login) => ({ slug: `with-${login}`, members: [login] }));
    expect(await listTeamRequests(sql, [repository.id], teams, clock.now - DAY)).toMatchObject([{ slug: "with-cy" }]);
    expect((await open()).requested).toEqual(["bob"]);

    // The prompter's approval does not stand in for the reviewer's.
    pull.review("bob");
    await settle();
    await say(pull, "cy", "/reviewgraph decline");
    expect(pull.requested).toEqual(["ana"]);
  });
});

it("counts the request of a bot that is no agent as a review, and as load", async () => {
  const { open } = await scene({ config: `${ONE}${AGENTS}limits: { default: 1 }` });
  expect((await open({ author: "renovate[bot]", reviewers: ["bob"] })).requested).toEqual(["bob"]);
  expect((await open()).requested).toEqual(["cy"]);
});

it("does not take a code owner for the prompter, though GitHub asks them in the agent's name", async () => {
  const { repository, settle, say } = await scene({ config: ONE, files: { CODEOWNERS: "/api/ @cy" } });
  const pull = repository.openAgentPull({ promptedBy: "bob", files: ["api/a.ts"] });
  await settle();
  expect(pull.requested.toSorted()).toEqual(["bob", "cy"]);
  expect((await say(pull, "ana", "/reviewgraph why bob")).reply).toContain("is the author");
});

it("keeps the prompter when a code owner, whom GitHub asked first, has reviewed", async () => {
  const config = `${ONE}${AGENTS}remindAfterWorkingDays: 1`;
  const { repository, settle, say, catchUp, clock } = await scene({ config, files: { CODEOWNERS: "/api/ @Cy" } });
  const pull = repository.openPull({ author: "acme-agent[bot]", files: ["api/a.ts"] }).request("bob");
  await settle();
  pull.review("cy");
  await settle();
  clock.now += 2 * DAY;
  await catchUp();
  expect(pull.appComments).toEqual([]);
  expect((await say(pull, "ana", "/reviewgraph why bob")).reply).toContain("is the author");
});

it("does not take a prompter who leaves their agent's requests unanswered to be gone", async () => {
  const { open, clock } = await scene({
    config: `count: 1\n${AGENTS}`,
    history: [...changes(["api/a.ts"], { bob: 12 }), ...changes(["web/a.ts"], { cy: 12, dee: 12 })],
  });
  for (let count = 0; count < 5; count++) await open({ author: "acme-agent[bot]", reviewers: ["bob"], draft: true });
  clock.now += 2 * DAY;
  expect((await open()).requested).toEqual(["bob"]);
});

it.each([
  ["claude[bot]", ["bob", "bob"]],
  ["acme-agent[bot]", ["bob", "bob"]],
  ["formatter[bot]", ["bob"]],
])("takes a push by %s for ana's answer to a change request only if it is an agent", async (by, expected) => {
  const { open, settle, catchUp, pinged, clock } = await scene({ config: ONE + AGENTS });
  const pull = await open();
  pull.review("bob", "changes_requested");
  await settle();
  pull.push({ by, files: ["api/a.ts"] });
  await settle();
  clock.now += 5 * HOUR;
  await catchUp();
  expect(pinged(pull)).toEqual(expected);
});

describe("a burst from an agent", () => {
  // Bob and Cy know the file, and Dee reviews regularly elsewhere. Fay once reviewed something else.
  const history = [...changes(["api/a.ts"], { bob: 12, cy: 10 }), ...changes(["web/a.ts"], { dee: 12, fay: 1 })];
  async function burst(config, size) {
    const stage = await scene({ config: AGENTS + URGENT + config, history });
    const pulls = [];
    for (let count = 0; count < size; count++) {
      pulls.push(stage.repository.openPull({ author: "acme-agent[bot]", reviewers: ["ana"], files: ["api/a.ts"] }));
      if (count % 10 === 9) await stage.settle();
    }
    // The agent's own request to Ana, who prompted it, is left out.
    return { ...stage, pulls, pinged: (pull) => stage.pinged(pull).filter((login) => login !== "ana") };
  }

  it("with no limits goes to no stranger, and a person's change still gets someone who knows it", async () => {
    const { pulls, pinged, open } = await burst("", 40);
    expect(pulls.map((pull) => pinged(pull).length)).toEqual(Array(40).fill(2));
    expect(new Set(pulls.flatMap(pinged))).toEqual(new Set(["bob", "cy", "dee"]));
    expect((await open()).requested.filter((login) => login === "bob" || login === "cy")).not.toEqual([]);
  }, 120_000);

  it("goes to no stranger even where the config spreads the load firmly", async () => {
    const { pulls, pinged } = await burst("spreadLoad: 5", 10);
    expect(new Set(pulls.flatMap(pinged))).toEqual(new Set(["bob", "cy", "dee"]));
  });

  it("with limits waits, and people's changes go first however many the reviewers have caught up on", async () => {
    const { pulls, pinged, open, settle, say } = await burst("count: 1\nlimits: { default: 1 }", 40);
    expect(pulls.flatMap(pinged).toSorted()).toEqual(["bob", "cy", "dee"]);
    const bobApproves = async () => {
      pulls.find((pull) => pull.requested.includes("bob")).review("bob");
      await settle();
    };
    // The overflow drains as reviews are done, which uses up Bob's five extra requests for the day.
    for (let count = 0; count < 5; count++) await bobApproves();
    expect(pulls.flatMap(pinged)).toHaveLength(8);

    const persons = await open();
    const newer = await open({ author: "acme-agent[bot]", reviewers: ["ana"] });
    expect([persons.requested, pinged(newer)]).toEqual([[], []]);
    await bobApproves();
    expect([persons.requested, pinged(newer), pulls.flatMap(pinged).length]).toEqual([["bob"], [], 8]);
    // A person can still reach past the regular reviewers.
    await say(newer, "ana", "/reviewgraph request");
    expect(pinged(newer)).toEqual(["fay"]);
  }, 120_000);

  it("does not keep a person's declined review from the next reviewer who comes free", async () => {
    const { open, say, settle } = await scene({ config: `${ONE}pool: [bob, cy]\nlimits: { default: 1 }` });
    const persons = await open();
    const pulls = [];
    for (let count = 0; count < 7; count++) pulls.push(await open({ author: "claude[bot]", reviewers: ["ana"] }));
    const cyApproves = async () => {
      pulls.find((pull) => pull.requested.includes("cy")).review("cy");
      await settle();
    };
    for (let count = 0; count < 5; count++) await cyApproves();
    await say(persons, "bob", "/reviewgraph decline");
    await cyApproves();
    expect(persons.requested).toEqual(["cy"]);
  }, 120_000);

  it("is served in order when someone comes back: urgent changes, then people's, then bots'", async () => {
    const { open, say, pinged, settle, catchUp } = await scene({
      config: `${ONE}${AGENTS}${URGENT}pool: [bob]\nlimits: { default: 1 }`,
    });
    const thread = await open({ draft: true });
    await say(thread, "bob", "/reviewgraph away");
    // Within a class the newest goes first, so this order is the least favourable.
    const waiting = [await open({ labels: ["hotfix"] }), await open(), await open({ author: "helper" })];
    await say(thread, "bob", "/reviewgraph back");
    await catchUp();
    const served = () => waiting.map((pull) => pinged(pull).length);
    expect(served()).toEqual([1, 0, 0]);
    waiting[0].review("bob");
    await settle();
    expect(served()).toEqual([1, 1, 0]);
    waiting[1].review("bob");
    await settle();
    expect(served()).toEqual([1, 1, 1]);
  });
});

describe("an urgent change", () => {
  it("passes the limits, as the comment tells the author, but not a limit of 0", async () => {
    const config = `${ONE}${URGENT}pool: [bob, cy]\nlimits: { default: 1, people: { bob: 0 } }`;
    const { open, settle, say } = await scene({ config, private: true });
    await open();
    const pull = await open();
    const advice =
      "every candidate is at their limit of open reviews. This pull request needs one more reviewer.\n\nThe bot asks someone as soon as they are free. " +
      "If it cannot wait, request a reviewer by hand. The label `hotfix` lets an urgent change pass the limits.";
    expect(commentOn(pull)).toContain(advice);
    for (const command of ["request", "request 1"])
      expect((await say(pull, "ana", `/reviewgraph ${command}`)).reply).toContain("The label `hotfix`");
    pull.label("hotfix");
    await settle();
    expect([pull.requested, commentOn(pull)]).toEqual([["cy"], expect.not.stringContaining("limit")]);
    expect((await open({ labels: ["HotFix"] })).requested).toEqual(["cy"]);
  });

  it.each([0, 1])("goes to whoever is at work, also by command, with spreadLoad: %i", async (spreadLoad) => {
    const zones = "people: { bob: { timezone: America/Los_Angeles }, cy: { timezone: America/New_York } }";
    const history = [...changes(["api/a.ts"], { bob: 12, cy: 7 }), ...changes(["web/a.ts"], { dee: 12, fay: 12 })];
    const { open, say, clock } = await scene({
      config: `count: 1\nspreadLoad: ${spreadLoad}\n${URGENT}${zones}`,
      history,
    });
    expect(["bob", "cy"]).toContain((await open()).requested[0]);
    const pull = await open({ labels: ["hotfix"] });
    expect((await say(pull, "ana", "/reviewgraph why bob")).reply).toContain("someone who is at work sooner");
    await say(pull, "ana", "/reviewgraph request 1");
    expect(pull.requested.toSorted()).toEqual(["dee", "fay"]);
    // Of those who are left, New York starts first.
    await say(pull, "ana", "/reviewgraph request 1");
    expect(pull.requested.at(-1)).toBe("cy");
    clock.now += 8 * HOUR;
    expect(["bob", "cy"]).toContain((await open({ labels: ["hotfix"] })).requested[0]);
  });

  it("does not wait for a reviewer who is away for a day, as other changes do", async () => {
    const absence = "absences: [{ who: bob, from: 2026-06-02, until: 2026-06-02 }]";
    const { open, catchUp, clock } = await scene({ config: ONE + URGENT + absence });
    const pulls = [await open(), await open({ labels: ["hotfix"] })];
    clock.now += DAY;
    pulls.push(await open({ labels: ["hotfix"], reviewers: ["bob"] }));
    await catchUp();
    expect(pulls.map(({ requested }) => requested)).toEqual([["bob"], ["cy"], ["bob", "cy"]]);
  });

  it("heads the list of waiting pull requests", async () => {
    const stage = await scene({ config: ONE + URGENT });
    await stage.open({ title: "Old and slow" });
    stage.clock.now += DAY;
    await stage.open({ title: "On fire", labels: ["hotfix"] });
    const { rows } = await readSection(stage, `/orgs/${stage.owner}`, "Waiting for a reviewer");
    expect(rows).toEqual([expect.stringMatching(/^On fire.*Urgent/), expect.stringMatching(/^Old and slow/)]);
  });
});
