import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { writeHistoryFile } from "../../src/history/history-file.js";
import { formatTime } from "../../src/history/parse-time.js";
import { DAY } from "../../src/history/time.js";
import { reviewgraph } from "../backtest/run-cli.js";
import { START } from "../support/rig.js";
import { changes, numbered, rowsOf, useScenes, WRITERS } from "./scene.js";

const scene = useScenes();

describe("a new pull request", () => {
  it("gets the top two who can write, one comment with checkable facts, and a record", async () => {
    const { open, owner, decisions } = await scene({
      people: { ana: "write", rita: "triage", bob: "maintain", cy: "write", dee: "write" },
      history: changes(["api/a.ts"], { rita: 12, bob: 9, cy: 6, dee: 1 }),
    });
    const pull = await open();
    expect(pull.requested).toEqual(["bob", "cy"]);
    expect(pull.appComments).toHaveLength(1);
    const { body } = pull.appComments[0];
    const link = (number) => `[#${number}](https://redirect.github.com/${owner}/api/pull/${number})`;
    const lineOf = (login) => body.split("\n").find((line) => line.startsWith(`- **\`${login}\`**`));
    expect(lineOf("bob")).toContain(`reviewed 9 of the last 10 changes to \`api/a.ts\`: ${link(12)}, ${link(11)}`);
    expect(lineOf("cy")).toContain("reviewed 6 of the last 10 changes to `api/a.ts`");
    expect(body.replace(/\[#\d+\]\(https:\/\/redirect\.github\.com\/\S+?\)/g, "")).not.toMatch(/@|#\d|github\.com/);

    const [record, ...others] = await decisions(pull);
    expect(others).toEqual([]);
    expect(record).toMatchObject({
      mode: "request",
      completed: true,
      decision: { ranker: "blend", picks: [{ login: "bob" }, { login: "cy" }] },
    });
    expect(record.decision.candidates.find(({ login }) => login === "rita")).toMatchObject({ exclusion: "read-only" });
  });

  it("costs six calls once the caches are warm", async () => {
    const history = [0, 1, 2, 3, 4].flatMap((area) => changes([`api/${area}.ts`], { bob: 12, cy: 7 }));
    const { open, github } = await scene({ history, config: "exclude: [fay]", files: { CODEOWNERS: "/docs/ @dee" } });
    await open();
    const before = github.calls.length;
    expect((await open()).requested).toHaveLength(2);
    expect(
      github.calls
        .slice(before)
        .map(({ route }) => route.replace(/ .*\//, " "))
        .sort(),
    ).toEqual([
      "GET permission",
      "GET permission",
      "POST comments",
      "POST graphql",
      "POST graphql",
      "POST requested_reviewers",
    ]);
  });

  it("waits for code-owner requests that trail its opening, and counts them", async () => {
    const { open, github, services, pinged } = await scene({ files: { ".github/CODEOWNERS": "/api/ @fay" } });
    github.trailCodeOwners(300);
    services.pacing.codeownersWait = 1_000;
    onTestFinished(() => {
      github.trailCodeOwners(0);
      services.pacing.codeownersWait = 0;
    });
    const pull = await open();
    expect([pull.requested, pinged(pull)]).toEqual([["fay", "bob"], ["bob"]]);
  });

  it("counts reviewers whom its author's tool adds just after opening it", async () => {
    const { repository, github, services, settle, pinged } = await scene();
    services.pacing.openingWait = 2_000;
    onTestFinished(() => {
      services.pacing.openingWait = 0;
    });
    const pull = repository.openPull({ author: "ana", files: ["api/a.ts"] });
    await github.settled();
    await sleep(300);
    pull.request("fay");
    await settle();
    expect([pull.requested, pinged(pull)]).toEqual([["fay", "bob"], ["bob"]]);
  });

  it("is served when a bot opened it", async () => {
    const { open } = await scene();
    expect((await open({ author: "dependabot[bot]" })).requested).toEqual(["bob", "cy"]);
  });

  it("gets the people whom `reviewgraph suggest` picks from the same history and config", async () => {
    const history = [
      ...changes(["api/a.ts"], { bob: 12, cy: 9, dee: 4 }),
      ...changes(["ui/b.ts"], { fay: 8, dee: 5, bob: 1 }, { author: "cy" }),
      ...[0, 1, 2].flatMap((area) => changes([`lib/${area}.ts`], { [WRITERS[area]]: 12 }, { author: "fay" })),
    ];
    const config = "count: 3\nexclude: ['@Bob']\nrules: [{ paths: [ui/], reviewers: [gus] }]\n";
    const { open, clock, decisions } = await scene({ history, config, people: [...WRITERS, "gus"] });
    const at = formatTime(clock.now);
    const pull = await open({ files: ["api/a.ts", "ui/b.ts"] });

    const folder = await mkdtemp(join(tmpdir(), "reviewgraph-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    const [historyFile, configFile] = [join(folder, "history.jsonl"), join(folder, "config.yml")];
    await writeHistoryFile(historyFile, numbered(history));
    await writeFile(configFile, config);
    const question = ["--author", "ana", "--files", "api/a.ts", "ui/b.ts", "--at", at, "--config", configFile];
    const offline = JSON.parse(reviewgraph("suggest", historyFile, ...question, "--json").stdout);
    expect(offline.picked).toHaveLength(3);
    expect(pull.requested).toEqual(offline.picked);
    const [{ decision }] = await decisions(pull);
    expect(decision.picks.map(({ login }) => login)).toEqual(offline.picked);
  });
});

describe("a repository with no history", () => {
  const pushesBy = (by, files, count) => (repository) =>
    repository.push({ by, commits: Array.from({ length: count }, () => ({ files, committedAt: START - DAY })) });

  it("asks whoever committed to the files, looking past lock files", async () => {
    const { open } = await scene({ history: [], before: pushesBy("dee", ["src/tax.ts"], 3) });
    const lockFiles = Array.from({ length: 12 }, (_, index) => `apps/${index}/yarn.lock`);
    const pull = await open({ files: [...lockFiles, "src/tax.ts"] });
    expect(pull.requested).toEqual(["dee"]);
    expect(pull.appComments[0].body).toContain("made 3 commits to `src/tax.ts`");
  });

  it("asks whoever committed to the directory of a new file", async () => {
    const { open } = await scene({ history: [], before: pushesBy("dee", ["src/tax.ts"], 3) });
    expect((await open({ files: ["src/new.ts"] })).requested).toEqual(["dee"]);
  });

  it("suggests code owners, by login or by e-mail address", async () => {
    const { open, say, github } = await scene({
      history: [],
      files: { CODEOWNERS: "/api/ @FAY\r\n/ui/ cy@example.org" },
    });
    github.user("cy", { emails: ["cy@example.org"] });
    const { reply } = await say(
      await open({ draft: true, files: ["api/a.ts", "ui/b.ts"] }),
      "ana",
      "/suggest-reviewers",
    );
    expect(rowsOf(reply).sort()).toEqual(["cy", "fay"]);
    expect(reply).toContain("is a code owner of `api/a.ts`");
  });

  it("asks those who review in the organisation's other repositories", async () => {
    const { open } = await scene({ history: [], others: { web: {} } });
    const pull = await open({ files: ["new.ts"] });
    expect(pull.requested).toEqual(["bob", "cy"]);
    expect(pull.appComments[0].body).toContain("reviews elsewhere in this organisation");
  });

  it("learns nothing from a private repository if it is public itself", async () => {
    const { open, say, others } = await scene({
      history: [],
      others: { vault: { private: true }, inner: { private: true, history: [] } },
    });
    const pull = await open();
    expect(pull.requested).toEqual([]);
    expect((await say(pull, "eli", "/suggest-reviewers why bob")).reply).not.toMatch(/vault|elsewhere|reviewed/);
    expect((await open({}, others.inner)).requested).toEqual(["bob", "cy"]);
  });
});

describe("availability", () => {
  it("passes over someone marked busy, until the status expires", async () => {
    const { open, github, clock } = await scene({
      config: "spreadLoad: 0",
      people: [...WRITERS, "bea"],
      history: changes(["api/a.ts"], { bea: 12, cy: 7, dee: 3 }),
    });
    github.user("bea").setBusy(true, clock.now + DAY);
    expect((await open()).requested).toEqual(["cy", "dee"]);
    clock.now += DAY;
    expect((await open()).requested).toEqual(["bea", "cy"]);
  });

  it("counts open reviews in every repository towards a limit, until they are done", async () => {
    const { open, others, settle } = await scene({
      config: "spreadLoad: 0\nlimits: { people: { BOB: 1 } }",
      others: { web: {} },
    });
    const elsewhere = await open({ reviewers: ["bob", "fay"] }, others.web);
    expect((await open()).requested).toEqual(["cy", "dee"]);
    elsewhere.review("bob");
    await settle();
    expect((await open()).requested).toEqual(["bob", "cy"]);
  });

  it("does not take a reply after an approval for an open review", async () => {
    const { open, settle, catchUp } = await scene({ config: "spreadLoad: 0\nlimits: { default: 1 }" });
    const pull = await open();
    pull.review("bob");
    pull.review("cy", "commented");
    await settle();
    for (const login of ["bob", "cy"]) pull.inlineComment(login, "Thanks.");
    await settle();
    const next = await open();
    expect(next.requested).toEqual(["bob", "dee"]);
    next.close();
    await catchUp();
    expect((await open()).requested).toEqual(["bob", "dee"]);
  });

  it("holds a limit when pull requests open at once in two repositories", async () => {
    const config = "count: 1\nspreadLoad: 0\nlimits: { default: 1 }";
    const { repository, others, settle } = await scene({ config, others: { web: { config } } });
    const pulls = [repository, others.web, repository, others.web].map((where) =>
      where.openPull({ author: "ana", files: ["api/a.ts"] }),
    );
    await settle();
    expect(pulls.flatMap(({ requested }) => requested).sort()).toEqual(["bob", "cy", "dee", "fay"]);
  });

  it("checks access afresh for everyone, however many are picked", async () => {
    const many = Array.from({ length: 8 }, (_, index) => `member-${index}`);
    const config = `maxReviewers: 10\ncount: 0\nrules: [{ reviewers: [${many}], count: all }]`;
    const { open, github, repository } = await scene({ config, people: many });
    const last = (await open()).requested.at(-1);
    github.webhooks.drop({ event: "member.edited" });
    repository.addCollaborator(last, "triage");
    expect((await open()).requested.sort()).toEqual(many.filter((login) => login !== last));
  });

  it("asks read-only people only where the config allows it", async () => {
    const people = { ana: "write", bob: "read", cy: "write" };
    const { open } = await scene({ people, private: true, config: "allowReadOnly: true" });
    expect((await open()).requested).toEqual(["bob", "cy"]);
  });
});

describe("a renamed user", () => {
  const sceneWith = (expert, config = "") =>
    scene({
      config: `spreadLoad: 0\n${config}`,
      people: [...WRITERS, expert],
      history: changes(["api/a.ts"], { [expert]: 12, cy: 7, dee: 3, fay: 1 }),
    });

  it("keeps their history, while whoever takes their old login gets none of it", async () => {
    const { open, github } = await sceneWith("Rob");
    expect((await open()).requested).toEqual(["Rob", "cy"]);
    github.user("Rob").rename("Robin");
    github.user("rob");
    expect((await open()).requested).toEqual(["Robin", "cy"]);
  });

  /** The assignment is what shows the bot the new login. */
  async function openAssignedTo({ repository, settle }, login) {
    const pull = repository.openPull({ author: "ana", files: ["api/a.ts"] }).assign(login);
    await settle();
    return pull;
  }

  it("is asked on the very pull request that reveals the new login", async () => {
    const stage = await sceneWith("Sam");
    const { open, github } = stage;
    await open();
    github.user("Sam").rename("Samira");
    expect((await openAssignedTo(stage, "Samira")).requested).toEqual(["Samira", "cy"]);
  });

  it.each([
    ["Uma", "exclude: [uma]"],
    ["Una", "limits: { people: { una: 0 } }"],
  ])("is still meant by the old login in a config: %s, %s", async (login, config) => {
    const stage = await sceneWith(login, config);
    const { open, github } = stage;
    await open();
    github.user(login).rename(`${login}-new`);
    expect((await openAssignedTo(stage, `${login}-new`)).requested).toEqual(["cy", "dee"]);
  });

  it("stays away", async () => {
    const stage = await sceneWith("Tim");
    const { open, github, say } = stage;
    await say(await open({ draft: true }), "Tim", "/suggest-reviewers away");
    github.user("Tim").rename("Timo");
    expect((await openAssignedTo(stage, "Timo")).requested).toEqual(["cy", "dee"]);
  });

  it("is still the bot's pick, to explain and to reroll", async () => {
    const { open, github, say } = await sceneWith("Val", "count: 1");
    const pull = await open();
    github.user("Val").rename("Valerie");
    expect((await say(pull, "ana", "/suggest-reviewers why @VALERIE")).reply).toContain("`Valerie` was chosen");
    const { reply } = await say(pull, "ana", "/suggest-reviewers reroll");
    expect(pull.requested).toEqual(["cy"]);
    expect(reply).not.toContain("**`Val");
    expect(reply).toContain("`Valerie` was replaced by `cy`");
  });
});

describe("teams and learners", () => {
  const teams = { backend: { members: ["dee", "fay"] } };

  it("lets a requested team fill one place, through its best member, and leaves it requested", async () => {
    const { open, owner } = await scene({ teams, files: { CODEOWNERS: "/api/ @ORG/backend" } });
    const pull = await open();
    expect(pull.requested).toEqual([`${owner}/backend`, "dee", "bob"]);
    expect(pull.appComments[0].body).toContain("picked for the team `backend`");
  });

  it("adds no member where one is assigned already", async () => {
    const { open, owner, pinged } = await scene({ teams });
    expect(pinged(await open({ reviewers: [`${owner}/backend`, "fay"] }))).toEqual(["bob"]);
  });

  it("requests a team as a team where a rule says so, once", async () => {
    const config = "count: 0\nrules: [{ reviewers: [ORG/backend], requestTeams: true }]";
    const { open, owner, pinged, say } = await scene({ teams, config });
    const pull = await open();
    pull.removeRequest(`${owner}/backend`);
    await say(pull, "ana", "/suggest-reviewers request");
    expect(pinged(pull)).toEqual([`${owner}/backend`]);
  });

  it("still finds a team's access after the repository is renamed", async () => {
    const { open, say, github, repository, clock } = await scene({ teams, config: "pool: [ORG/backend]" });
    const pull = await open({ draft: true });
    clock.now += DAY;
    github.webhooks.drop({ event: "repository.renamed" });
    repository.rename("service");
    expect((await say(pull, "ana", "/suggest-reviewers request")).reply).not.toContain("no write access");
    expect(pull.requested).toEqual(["dee", "fay"]);
  });

  it("adds a learner where only one person knows the files", async () => {
    const { open } = await scene({
      config: "count: 1\nlearner: true",
      history: [
        ...changes(["api/a.ts"], { bob: 12 }, { author: "oli" }),
        ...changes(["ui/b.ts"], { cy: 2 }, { author: "oli" }),
      ],
    });
    const pull = await open();
    expect(pull.requested).toEqual(["bob", "cy"]);
    expect(pull.appComments[0].body).toMatch(/`cy`\*\* \(added to learn `api/);
  });
});

describe("a silent reviewer", () => {
  const config = "replaceAfterWorkingDays: 2\nspreadLoad: 0\nskip: { labels: [hold] }";

  it("is replaced after the working days allowed, once", async () => {
    const { open, clock, catchUp, pinged, github } = await scene({ config });
    clock.now += 4 * DAY;
    const pull = await open();
    clock.now += 3 * DAY;
    pull.comment("cy", "I will look tomorrow.");
    await catchUp();
    expect(pull.requested).toEqual(["bob", "cy"]);
    clock.now += DAY;
    await catchUp();
    expect(pull.requested).toEqual(["cy", "dee"]);
    expect(pull.appComments.map(({ body }) => body.match(/(?<=\*\*`)\w+/g))).toEqual([["cy", "dee"]]);
    pull.review("cy");
    clock.now += 3 * DAY;
    await catchUp();
    expect(github.notifications.pop()).toMatchObject({ kind: "mention", to: "ana" });
    expect(pinged(pull)).toEqual(["bob", "cy", "dee"]);
  });

  it("stays if a person chose them, or the pull request was not up for review", async () => {
    const { open, clock, catchUp, pinged, settle } = await scene({ config: `${config}\ncount: 1` });
    const pulls = [await open(), await open(), await open(), await open(), await open()];
    const [chosen, held, drafted, closed, waiting] = pulls;
    chosen.removeRequest("bob").request("bob");
    held.label("hold");
    drafted.convertToDraft();
    closed.close();
    await settle();
    clock.now += 3 * DAY;
    drafted.ready();
    await catchUp();
    expect(pulls.map(pinged)).toEqual([["bob"], ["bob"], ["bob"], ["bob"], ["bob", "cy"]]);
    expect(waiting.requested).toEqual(["cy"]);
  });

  it("gets the full time again when the pull request is reopened", async () => {
    const { open, clock, catchUp, settle } = await scene({ config: `${config}\ncount: 1` });
    const pull = (await open()).close();
    await settle();
    clock.now += 2 * DAY;
    pull.reopen();
    await catchUp();
    expect(pull.requested).toEqual(["bob"]);
    clock.now += 2 * DAY;
    await catchUp();
    expect(pull.requested).toEqual(["cy"]);
  });

  it.each(["[fay]", "[dee, fay]"])("whom a rule calls for gives way only to another of %s", async (group) => {
    const { open, clock, catchUp } = await scene({ config: `${config}\nrules: [{ reviewers: ${group} }]` });
    const pull = await open();
    clock.now += 2 * DAY;
    await catchUp();
    expect(pull.requested).toEqual(["fay", "cy"]);
  });

  it("is replaced in the comment too when the swap is cut off", async () => {
    const { open, clock, catchUp, github, decisions } = await scene({ config: `${config}\ncount: 1` });
    const pull = await open();
    clock.now += 2 * DAY;
    github.faults.fail({ route: "requested_reviewers", method: "DELETE", when: "after" });
    await catchUp();
    expect(pull.requested).toEqual(["cy"]);
    expect(pull.appComments[0].body).not.toContain("**`bob");
    expect(await decisions(pull)).toMatchObject([{ completed: true }, { completed: true }]);
  });
});
