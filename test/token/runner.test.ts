// What the Action meets on a real runner: a partial list of collaborators, missing secrets and a damaged cache.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { botComments, changes, commentEvent, pullEvent, SCHEDULE, startScene, WRITERS } from "./scene.js";

const checks = (github) => github.calls.filter(({ route }) => route.endsWith("/permission")).length;
const throughTeam = (members = WRITERS) => ({ people: [], teams: { developers: { members } } });

describe("people whose access comes through a team", () => {
  it.each([false, true])("are asked, and those who left are not, where private is %s", async (isPrivate) => {
    const history = changes(["api/a.ts"], { gone: 12, Bob2: 11, cy: 7, dee: 3 });
    const scene = await startScene({ ...throughTeam([...WRITERS, "Bob2"]), history, private: isPrivate });
    const { github, open, action } = scene;
    const headers = { authorization: `token ${github.workflowToken("acme/api")}` };
    expect(await (await fetch(`${github.apiUrl}/repos/acme/api/collaborators`, { headers })).json()).toEqual([]);
    const pull = open();
    const { log } = await action(pullEvent(pull));
    expect(pull.requested, log).toEqual(["Bob2", "cy"]);

    const before = scene.writes();
    await action(SCHEDULE);
    expect(scene.writes()).toBe(before);
  });

  it("are asked when only the config names them, and explained when only a command does", async () => {
    const config = "count: 1\nrules: [{ reviewers: [gone, newbie] }]";
    const { open, action } = await startScene({ ...throughTeam([...WRITERS, "NewBie", "quiet"]), config });
    const pull = open();
    await action(pullEvent(pull));
    expect(pull.requested).toEqual(["NewBie"]);
    await action(commentEvent(pull.comment("ana", "/suggest-reviewers why quiet")));
    expect(botComments(pull).at(-1).body).toMatch(/^(?!.*access).*quiet/s);
  });

  it("are found in a large pool with few calls, and keep their requests when the quota is low", async () => {
    const crowd = Array.from({ length: 60 }, (_, position) => `person${position}`);
    const scene = await startScene({
      ...throughTeam([...WRITERS, ...crowd.slice(20)]),
      config: `pool: [${crowd}]`,
      history: changes(["api/a.ts"], { person59: 12, person58: 9 }),
    });
    const { github, open, action, pinged } = scene;
    const pull = open();
    await action(pullEvent(pull));
    expect([pull.requested, checks(github) <= 32]).toEqual([["person59", "person58"], true]);

    github.quotas.set("acme/api", { remaining: 200 });
    github.calls.length = 0;
    await action(pullEvent(pull, "synchronize"));
    expect([pull.requested, pinged(pull).length, checks(github)]).toEqual([["person59", "person58"], 2, 0]);
  });

  it("are replaced once GitHub says that they have lost access", async () => {
    const { github, repository, open, action } = await startScene({ ...throughTeam(), config: "count: 1" });
    const pull = open();
    await action(pullEvent(pull));
    const [team] = repository.state.owner.teams;
    team.members.delete(github.user("bob").state);
    await action(SCHEDULE);
    expect(pull.requested).toEqual(["cy"]);
  });
});

describe("an empty token", () => {
  it.each([
    ["ana", 1, /::error::The input `token` is empty/],
    ["dependabot[bot]", 0, /::warning::The input `token` is empty.*scheduled/],
  ])("never falls back on the runner's sign-in, in a run by %s", async (actor, expected, message) => {
    const { github, folder, open, action } = await startScene();
    const token = github.personalToken("fay");
    writeFileSync(join(folder, "gh"), `#!/bin/sh\necho ${token}`, { mode: 0o755 });
    const env = { PATH: folder, GH_TOKEN: token, GITHUB_TOKEN: token, GITHUB_ACTOR: actor };
    const { status, log } = await action(pullEvent(open()), { token: "", env });
    expect([status, log, github.calls]).toEqual([expected, expect.stringMatching(message), []]);
  });
});

it.each([
  ["a key", (text) => text.replace('"reviews"', '"revuews"')],
  ["a login", (text) => text.replaceAll('"bob"', '"fay"')],
  ["its end", (text) => text.slice(0, -200)],
  ["everything", () => ""],
])("discards a cache in which %s is damaged, and writes a good one", async (_, damage) => {
  const { folder, open, action } = await startScene();
  await action(SCHEDULE);
  const file = join(folder, "reviewgraph", readdirSync(join(folder, "reviewgraph"))[0], "history.jsonl");
  const damaged = damage(readFileSync(file, "utf8"));
  writeFileSync(file, damaged);
  expect((await action(pullEvent(open()))).outputs.reviewers).toEqual(["bob", "cy"]);
  expect(readFileSync(file, "utf8")).toMatch(/"bob"/);
});
