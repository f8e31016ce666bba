import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../src/history/time.js";
import { CONFIG, changes, useScenes, WRITERS } from "./scene.js";

const scene = useScenes();
const GO = "/suggest-reviewers";
const BEST = "spreadLoad: 0\n";
const ONE = `${BEST}count: 1\n`;
const teams = { auth: { members: ["gus", "hal", "ivy"] } };
const files = { CODEOWNERS: "/auth/ @ORG/auth" };
const commentOn = (pull) => pull.appComments.find(({ body }) => body.startsWith("<!-- reviewgraph picks")).body;
const people = (pull) => pull.requested.filter((name) => !name.includes("/"));

describe("whoever prompted a coding agent", () => {
  it.each([
    ["removes their own request", (pull) => pull.removeOwnRequest("fay")],
    ["declines", (pull) => pull.comment("fay", `${GO} decline`)],
  ])("held no place, so nobody is added when she %s", async (_, stepDown) => {
    const { repository, settle } = await scene({ config: ONE });
    const pull = repository.openAgentPull({ promptedBy: "fay", files: ["api/a.ts"] });
    await settle();
    stepDown(pull);
    await settle();
    expect(pull.requested).toEqual(["bob"]);
  });

  it("is the author to rules, to the ranking and to commands", async () => {
    const { repository, settle, say } = await scene({
      config: `${BEST}rules: [{ authors: [rita], reviewers: [fay] }]`,
      people: { ...Object.fromEntries(WRITERS.map((login) => [login, "write"])), rita: "read" },
      history: changes(["ui/b.ts"], { dee: 12, cy: 2 }, { author: "rita" }),
    });
    const pull = repository.openAgentPull({ promptedBy: "rita", files: ["api/a.ts"] });
    await settle();
    expect(pull.requested).toEqual(["rita", "fay", "dee"]);
    expect(commentOn(pull)).toContain("by this author");
    await say(pull, "rita", `${GO} reroll dee`);
    expect(pull.requested).toEqual(["rita", "fay", "cy"]);
  });
});

describe("someone who steps down", () => {
  it("is replaced after a review that settled nothing, but not after an approval", async () => {
    const { open, settle, github } = await scene({ config: BEST });
    const pull = await open();
    pull.review("bob", "changes_requested");
    pull.review("cy");
    await settle();
    pull.request(["bob", "cy"]);
    await settle();
    pull.removeOwnRequest("bob").removeOwnRequest("cy");
    await settle();
    expect(pull.requested).toEqual(["dee"]);
    expect(github.notifications.pop()).toMatchObject({ kind: "mention", to: "ana" });
    expect(pull.appComments.at(-1).body).toContain("still blocks the merge");
  });

  it("is replaced once, though they have no history and are then renamed", async () => {
    const { open, settle, github } = await scene({ config: `${ONE}pool: [bob, cy]`, people: [...WRITERS, "newbie"] });
    const pull = await open({ reviewers: ["newbie"] });
    pull.removeOwnRequest("newbie");
    await settle();
    pull.removeRequest("bob");
    github.user("newbie").rename("veteran");
    pull.push();
    await settle();
    expect(pull.requested).toEqual([]);
  });
});

describe("suggest mode", () => {
  it("hands on the picks of a command, and not those from before it was switched on", async () => {
    const { open, say, settle, repository } = await scene({ config: ONE });
    const earlier = await open();
    repository.push({ by: "ana", files: { [CONFIG]: `${ONE}mode: suggest` } });
    const commanded = await open();
    await say(commanded, "ana", `${GO} request`);
    for (const pull of [earlier, commanded]) pull.removeOwnRequest(pull.requested[0]);
    await settle();
    expect([earlier.requested.length, commanded.requested.length]).toEqual([0, 1]);
  });

  it("requests nobody when someone whom a person chose steps down", async () => {
    const { open, settle, pinged } = await scene({ config: `${ONE}mode: suggest` });
    const pull = await open({ reviewers: ["fay"] });
    pull.removeOwnRequest("fay");
    await settle();
    expect(pinged(pull)).toEqual([]);
  });

  it("keeps those whom a command asked in the comment when it suggests someone more", async () => {
    const { open, say, settle } = await scene({ config: `${ONE}mode: suggest`, teams, files });
    const pull = await open();
    await say(pull, "ana", `${GO} request`);
    pull.push({ files: ["auth/a.ts"] });
    await settle();
    expect(commentOn(pull).match(/^\w.*:$|(?<=\*\*`)\w+/gm)).toEqual([
      "Asked to review:",
      "bob",
      "Suggested reviewers:",
      "gus",
    ]);
  });
});

describe("a pull request from before the installation", () => {
  const old = (config) =>
    scene({
      config,
      teams,
      files,
      before: (repository) => repository.openPull({ author: "ana", files: ["api/a.ts"] }),
    });

  it("is seen through once a command has filled its places", async () => {
    const { repository, say, settle } = await old(ONE);
    const pull = repository.pull(13);
    expect(pull.requested).toEqual([]);
    await say(pull, "ana", `${GO} request`);
    pull.push({ files: ["auth/a.ts"] });
    await settle();
    expect(people(pull)).toEqual(["bob", "gus"]);
  });

  it("has a decline handed on once someone returns", async () => {
    const { repository, say, open } = await old(`${ONE}pool: [bob, cy]`);
    const [pull, lobby] = [repository.pull(13), await open({ draft: true })];
    await say(lobby, "cy", `${GO} away`);
    await say(pull, "ana", `${GO} request 1`);
    await say(pull, "bob", `${GO} decline`);
    await say(lobby, "cy", `${GO} back`);
    expect(pull.requested).toEqual(["cy"]);
  });
});

describe("a group", () => {
  it("is not served by a member's passing remark when its pick declines", async () => {
    const { open, say } = await scene({ config: ONE, teams, files });
    const pull = await open({ files: ["api/a.ts", "auth/a.ts"] });
    pull.review("hal", "commented");
    await say(pull, "gus", `${GO} decline`);
    expect(people(pull)).toEqual(["hal"]);
  });

  it("is not served by a member who was withdrawn before the first round", async () => {
    const { open, settle } = await scene({ config: ONE, teams, files });
    const pull = await open({ draft: true, reviewers: ["gus"] });
    pull.removeRequest("gus");
    await settle();
    pull.ready();
    await settle();
    pull.push({ files: ["auth/a.ts"] });
    await settle();
    expect(people(pull)).toEqual(["bob", "hal"]);
  });

  it("gets its person before another group's further people use up the cap", async () => {
    const config = `${BEST}maxReviewers: 3\nrules: [{ reviewers: [bob, cy, dee], count: all }]`;
    const { open } = await scene({ config, teams, files });
    expect(people(await open({ files: ["api/a.ts", "auth/a.ts"] }))).toEqual(["bob", "cy", "gus"]);
  });

  it("that has given everyone it had does not bring a newcomer to every open pull request", async () => {
    const config = "count: 0\nrules: [{ reviewers: [ORG/auth], count: all }]";
    const { open, organisation, settle, github } = await scene({ config, teams });
    const pull = await open();
    const before = github.calls.length;
    organisation.team("auth").addMember("fay");
    await settle();
    expect(github.calls.slice(before).filter(({ body }) => body?.variables?.number === pull.number)).toEqual([]);
    pull.push();
    await settle();
    expect(pull.requested).toEqual(["gus", "hal", "ivy"]);
  });

  it("that has nobody to give is named in the reply to a command", async () => {
    const { open, say } = await scene({ config: `${ONE}rules: [{ paths: [api/], reviewers: [ana] }]` });
    const { reply } = await say(await open(), "ana", `${GO} request`);
    expect(reply).toContain("Nobody can be asked for the rule for `api/`");
    expect(reply).not.toContain("enough reviewers");
  });
});

describe("as time passes", () => {
  it.each([
    ["label", (pull) => pull.label("hold"), (pull) => pull.unlabel("hold")],
    ["title", (pull) => pull.edit({ title: "WIP: cache" }), (pull) => pull.edit({ title: "Cache" })],
  ])("silence counts afresh once a hold by %s is lifted", async (_, hold, lift) => {
    const { open, settle, clock, catchUp } = await scene({
      config: `${ONE}skip: { labels: [hold] }\nreplaceAfterWorkingDays: 1`,
    });
    const pull = await open();
    hold(pull);
    await settle();
    clock.now += 2 * DAY;
    lift(pull);
    await settle();
    clock.now += 12 * HOUR;
    pull.push();
    await catchUp();
    expect(pull.requested).toEqual(["bob"]);
    clock.now += 13 * HOUR;
    await catchUp();
    expect(pull.requested).toEqual(["cy"]);
  });

  it("an abandoned pull request does not go round the team with each holiday", async () => {
    const absences = "[{ who: bob, from: 2026-07-10 }, { who: cy, from: 2026-08-20 }]";
    const { open, clock, catchUp, pinged } = await scene({ config: `${ONE}absences: ${absences}` });
    const pull = await open();
    for (const _ of [1, 2]) {
      clock.now += 45 * DAY;
      await catchUp();
    }
    expect(pinged(pull)).toEqual(["bob", "cy"]);
  });

  it("a loss of access that no delivery told of is noticed within a day", async () => {
    const { open, clock, catchUp, github, repository } = await scene({ config: ONE });
    const pull = await open();
    github.webhooks.drop({ event: "member.edited" });
    repository.addCollaborator("bob", "triage");
    clock.now += DAY;
    await catchUp();
    expect(pull.requested).toEqual(["cy"]);
  });
});

it("keeps private defaults and load figures out of comments that an outside collaborator reads", async () => {
  const { open, say, repository, settle } = await scene({
    private: true,
    privateDefaults: true,
    defaults: { [CONFIG]: 'rules: [{ paths: ["{api,secret-project}/"], reviewers: [fay] }]' },
  });
  const everythingSaid = async () => {
    const pull = await open();
    for (const login of ["bob", "cy"]) await say(pull, "ana", `${GO} why ${login}`);
    return pull.appComments.map(({ body }) => body).join("\n");
  };
  expect(await everythingSaid()).toMatch(/secret-project.*this month/s);
  repository.addCollaborator("contractor", "read");
  await settle();
  expect(await everythingSaid()).not.toMatch(/secret-project|this month/);
});
