import { describe, expect, it } from "vitest";
import { helpReply } from "../../src/engine/messages/replies.js";
import { HOUR } from "../../src/history/time.js";
import { findLastValidConfig } from "../../src/store/configs.js";
import { listConfigStates } from "../../src/store/dashboard/health.js";
import { CONFIG, changes, USUAL_HISTORY, useScenes } from "./scene.js";

const scene = useScenes();
const ONE = "count: 1\nspreadLoad: 0\n";
const commentOn = (pull) => pull.appComments[0]?.body;
const thirty = (folder) => Array.from({ length: 30 }, (_, number) => `${folder}/f${number}.go`);

describe("files that nobody reads", () => {
  it("do not outvote the real file, with no config at all", async () => {
    const history = [...USUAL_HISTORY, ...["vendor", "sdk"].flatMap((name) => changes(thirty(name), { fay: 12 }))];
    const files = { ".gitattributes": "*.sh eol=lf\r\nsdk/** linguist-generated\r\n" };
    const { open, decisions, services, repository } = await scene({ history, files });
    for (const folder of ["vendor", "sdk"]) {
      const [{ decision }] = await decisions(await open({ files: ["api/a.ts", ...thirty(folder)] }));
      expect(decision.candidates[0].login).toBe("bob");
    }
    // Tuning and the dashboard go by what is stored.
    expect((await findLastValidConfig(services.database.sql, repository.id)).linguist.generated).toEqual([
      ["sdk/**", true],
    ]);
  });

  it("do not make a change large, also when its files come from the database", async () => {
    const config = `${ONE}rules: [{ minLines: 400, reviewers: [dee] }]`;
    const { open, settle, pinged, services, repository } = await scene({
      config,
      files: { ".gitattributes": "sdk/** linguist-vendored" },
    });
    // A rename makes the files be read by REST once, and from the database afterwards.
    const moved = { path: "api/b.ts", previousPath: "api/old.ts", additions: 1 };
    const large = ["yarn.lock", "sdk/a.ts"].map((path) => ({ path, additions: 500 }));
    const pull = await open({ files: [{ path: "api/a.ts", additions: 2 }, moved, ...large] });
    pull.label("bug");
    await settle();
    expect(pinged(pull)).toEqual(["bob"]);
    // The sweep and the waiting lists judge by the stored config, and must agree.
    const stored = (await listConfigStates(services.database.sql, [repository.id])).get(repository.id);
    expect(stored.config.linguist.vendored).toEqual([["sdk/**", true]]);
    pull.push({ files: [{ path: "api/c.ts", additions: 397 }] });
    await settle();
    expect(pinged(pull)).toEqual(["bob", "dee"]);
  });
});

describe("a rule", () => {
  it("matches a base branch, a stack's base, a label's wildcard, and an app in any spelling", async () => {
    const rules = `rules:
      - { baseBranches: ["release/*"], reviewers: [fay] }
      - { baseBranches: ["release/*"], paths: [db/], reviewers: [cy] }
      - { labels: ["Area/*", "why?"], reviewers: [dee] }
      - { authors: [Copilot, app/dependabot], reviewers: [cy] }`;
    const { open, repository } = await scene({ config: ONE + rules });
    repository.push({ branch: "release/1", files: ["a"] });
    expect((await open({ labels: ["whys", "area"] })).requested).toEqual(["bob"]);
    expect((await open({ labels: ["area/db"] })).requested).toEqual(["dee"]);
    for (const author of ["dependabot[bot]", "copilot-swe-agent[bot]"]) {
      const pull = await open({ author });
      expect([pull.requested, commentOn(pull)]).toEqual([["cy"], expect.not.stringContaining("not found")]);
    }
    const lowest = await open({ base: "release/1" });
    expect(commentOn(lowest)).toMatch(/fay.*the rule for the base branch `release\/1`/);
    const above = await open({ stackedOn: lowest.number, stack: true, files: ["db/a.sql"] });
    expect(commentOn(above)).toMatch(/cy.*the rule for `db\/` and the base branch `release\/1`/);
  });

  it("with only a count asks more people, also when its label comes later", async () => {
    const rules = 'rules: [{ authors: [app/acme-agent], count: 2 }, { labels: ["risk/*"], count: 3 }]';
    const { open, settle, pinged } = await scene({ config: ONE + rules });
    expect((await open({ author: "acme-agent[bot]" })).requested).toHaveLength(2);
    const pull = await open();
    expect(pinged(pull)).toHaveLength(1);
    pull.label("risk/high");
    await settle();
    expect(pinged(pull).toSorted()).toEqual(["bob", "cy", "dee"]);
  });

  it("is added to the organisation's, unless the repository opts out", async () => {
    const own = `${ONE}rules: [{ reviewers: [dee] }]\n`;
    const { open, others } = await scene({
      defaults: { [CONFIG]: "rules: [{ paths: [api/], reviewers: [fay] }]" },
      config: own,
      others: { apart: { config: `${own}inheritRules: false` } },
    });
    expect((await open()).requested.toSorted()).toEqual(["dee", "fay"]);
    expect((await open({}, others.apart)).requested).toEqual(["dee"]);
  });

  it("is warned of only where it applies", async () => {
    const config = `${ONE}teams: { dba: [gone] }\nrules: [{ paths: [db/], reviewers: [ORG/data, dba] }]`;
    const { open } = await scene({ config, private: true, teams: { data: { members: ["dee"], access: false } } });
    expect(commentOn(await open())).not.toMatch(/data|gone/);
    expect(commentOn(await open({ files: ["db/a.sql"] }))).toMatch(/gone.*\/data/s);
  });

  it("with a blank condition is refused, and the last valid config stays, count-only rule and all", async () => {
    const rules = (label) =>
      `${ONE}rules:\n- { labels: [risky], count: 2 }\n- reviewers: [fay]\n  labels:\n    ${label}`;
    const { open, repository, settle } = await scene({ config: rules("- security") });
    repository.push({ files: [{ path: CONFIG, content: rules("# - security") }] });
    await settle();
    expect(repository.checkRuns.at(-1).output.annotations).toMatchObject([
      { start_line: 6, message: "rules.labels is empty. Fill it in, or remove the key." },
    ]);
    expect((await open()).requested).toEqual(["bob"]);
  });
});

it("goes by the stack's base for CODEOWNERS in GitHub's own stacks", async () => {
  const teams = { core: { members: ["dee"] }, web: { members: ["fay"] } };
  const { open, owner, pinged } = await scene({ config: ONE, teams, files: { CODEOWNERS: "/api/ @ORG/core" } });
  const lowest = await open({ files: [{ path: "CODEOWNERS", content: `/api/ @${owner}/web` }] });
  const above = await open({ stackedOn: lowest.number, stack: true });
  // Read from the direct base, the file would make the requested team a former owner, who gets no member.
  expect([above.requested[0], pinged(above)]).toEqual([`${owner}/core`, ["dee"]]);
});

it("counts a request to an enterprise team as a reviewer", async () => {
  const teams = { "ent:security": { members: ["fay"], enterprise: true } };
  const { open, owner, pinged, settle, catchUp } = await scene({ config: "spreadLoad: 0", teams });
  const pull = await open({ reviewers: [`${owner}/ent:security`] });
  expect([pinged(pull), commentOn(pull)]).toEqual([["bob"], expect.not.stringMatching(/Nobody|not found/)]);
  pull.review("fay");
  await settle();
  await catchUp();
  expect(pinged(pull)).toEqual(["bob"]);
});

describe("people", () => {
  it("are away together when an absence lists them", async () => {
    const config = `${ONE}absences: [{ who: [Bob, ORG/core] }]`;
    const { open } = await scene({ config, teams: { core: { members: ["cy"] } } });
    expect((await open()).requested).toEqual(["dee"]);
  });

  it("book an absence on the calendar of their team's time zone", async () => {
    const config = `${ONE}people: { ORG/south: { timezone: Pacific/Auckland }, bob: { days: mon-sun, hours: 0-24 } }`;
    const { open, say, clock } = await scene({ config, teams: { south: { members: ["bob"] } } });
    const thread = await open({ author: "bob" });
    // In Auckland it is already 08:00 on 3 June.
    clock.now = Date.parse("2026-06-02T20:00:00Z");
    expect((await say(thread, "bob", "/reviewgraph away for 2 days")).reply).toContain(
      "through 2026-06-04 (their local time)",
    );
    clock.now = Date.parse("2026-06-04T11:30:00Z");
    expect((await open()).requested).toEqual(["cy"]);
    clock.now += HOUR;
    expect((await open({ author: "cy" })).requested).toEqual(["bob"]);
  });

  it("can be away until today's date west of UTC, when UTC has passed midnight", async () => {
    const config = `${ONE}people: { bob: { timezone: America/Los_Angeles }, dee: { timezone: Asia/Tokyo } }`;
    const { open, say, clock } = await scene({ config });
    const thread = await open({ author: "bob" });
    // In Los Angeles it is still 18:00 on 2 June.
    clock.now = Date.parse("2026-06-03T01:00:00Z");
    const replyTo = async (login) => (await say(thread, login, "/reviewgraph away until 2026-06-02")).reply;
    expect(await replyTo("bob")).toContain("through 2026-06-02 (their local time)");
    for (const login of ["cy", "dee"]) expect(await replyTo(login)).toContain(helpReply("past-date"));
  });
});

it("takes /reviewgraph decline, which is also what the bot tells people to type", async () => {
  const { open, say } = await scene({ config: ONE });
  const pull = await open();
  expect(commentOn(pull)).toContain("`/reviewgraph help`");
  await say(pull, "bob", "/reviewgraph decline");
  expect(pull.requested).toEqual(["cy"]);
});
