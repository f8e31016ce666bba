import { describe, expect, it } from "vitest";
import { findRepository } from "../../src/store/repositories.js";
import { listLoads } from "../../src/store/workloads.js";
import { CONFIG, changes, useScenes } from "./scene.js";

// This file plays on an Enterprise Server, and the others on github.com.
const scene = useScenes({ standIn: { enterprise: true } });
const AUTO_ASSIGN = ".github/auto_assign.yml";
const BROKEN = "count: 1\nexclde: [bob]\n";

it("links through a search on an Enterprise Server, which has no redirect host", async () => {
  const { open, github, owner } = await scene();
  const { body } = (await open()).appComments[0];
  expect(body).toContain(`[#12](${github.url}/${owner}/api/pulls?q=is%3Apr+12)`);
  expect(body).not.toContain("/pull/");
});

describe("modes", () => {
  it("only comments in suggest mode, until someone asks for a request", async () => {
    const { open, say } = await scene({ config: "mode: suggest\nspreadLoad: 0\nassign: { author: true }" });
    const pull = await open();
    expect([pull.requested, pull.assignees]).toEqual([[], []]);
    await say(pull, "ana", "/suggest-reviewers request @nobody");
    expect(pull.appComments[0].body).toMatch(/Suggested reviewers:.*bob.*cy/s);
    await say(pull, "ana", "/suggest-reviewers request");
    expect(pull.requested).toEqual(["bob", "cy"]);
    expect(pull.appComments[0].body).toMatch(/Asked to review:.*bob.*cy/s);
  });

  it("requests the very people whom it suggested, among near equals", async () => {
    const history = changes(["api/a.ts"], { bob: 12, cy: 12, dee: 12, fay: 12 });
    const { open, say, decisions } = await scene({ config: "mode: suggest", history });
    const pull = await open();
    const [{ decision }] = await decisions(pull);
    await say(pull, "ana", "/suggest-reviewers request");
    expect(pull.requested).toHaveLength(2);
    expect(pull.requested).toEqual(decision.picks.map(({ login }) => login));
  });

  it.each([
    ["shadow", [{ mode: "shadow", decision: { picks: [{ login: "bob" }, { login: "cy" }] } }]],
    ["off", []],
  ])("leaves no trace on GitHub in %s mode", async (mode, records) => {
    const { open, say, decisions } = await scene({ config: `mode: ${mode}` });
    const pull = await open();
    const { reactions } = await say(pull, "ana", "/suggest-reviewers request");
    expect([pull.requested, pull.appComments, reactions]).toEqual([[], [], []]);
    expect(await decisions(pull)).toMatchObject(records);
  });

  it("counts shadow picks as load in their own repository only", async () => {
    const { open, others, services, repository, clock } = await scene({ config: "mode: shadow", others: { web: {} } });
    await open();
    const { installationId } = await findRepository(services.database.sql, repository.id);
    const picksSeenFrom = async ({ id }) => {
      const loads = await listLoads(
        services.database.sql,
        { installationId, repositoryId: id, number: 0 },
        clock.now,
        1e9,
      );
      return loads.filter(({ recentRequests }) => recentRequests > 0).length;
    };
    expect([await picksSeenFrom(repository), await picksSeenFrom(others.web)]).toEqual([2, 0]);
  });

  it("requests without a comment under `comment: false`, and still answers commands", async () => {
    const { open, say } = await scene({ config: "\uFEFFcomment: false\r\n\r\nexclude:\r\n  - '@BOB'\r\n" });
    const pull = await open();
    expect([pull.requested, pull.appComments]).toEqual([["cy", "dee"], []]);
    expect((await say(pull, "ana", "/suggest-reviewers why bob")).reply).toContain("is excluded in the config");
  });
});

describe("where the config comes from", () => {
  it("lays the repository's keys over the organisation's", async () => {
    const { open, others } = await scene({
      defaults: { [CONFIG]: "count: 3\nexclude: [bob]\nspreadLoad: 0" },
      config: "count: 1\nexclude: [cy]",
      others: { web: {} },
    });
    expect((await open()).requested).toEqual(["dee"]);
    expect((await open({}, others.web)).requested).toEqual(["cy", "dee", "fay"]);
  });

  it("reads a file that was saved as .yaml", async () => {
    const { open } = await scene({ files: { ".github/reviewgraph.yaml": "exclude: [bob]" } });
    expect((await open()).requested).toEqual(["cy", "dee"]);
  });

  it("judges a pull request by the default branch, not by its own changes or its base", async () => {
    const { open, repository } = await scene({ config: "count: 1\nspreadLoad: 0" });
    const files = { "api/a.ts": "", [CONFIG]: "pool: [fay]" };
    repository.push({ by: "ana", branch: "mine", files: { [CONFIG]: "pool: [dee]" } });
    expect((await open({ files })).requested).toEqual(["bob"]);
    expect((await open({ files, author: "eli", fork: true })).requested).toEqual(["bob"]);
    expect((await open({ base: "mine" })).requested).toEqual(["bob"]);
  });

  it("follows auto_assign.yml: its pool, count, assignees and skips", async () => {
    const file = `addReviewers: true\naddAssignees: true\nreviewers: [fay, dee, cy]\nnumberOfReviewers: 2
assignees: [fay, dee]\nnumberOfAssignees: 1\nskipKeywords: [later]\n`;
    const { open, repository, settle } = await scene({ files: { [AUTO_ASSIGN]: file } });
    expect(await open()).toMatchObject({ requested: ["cy", "dee"], assignees: ["dee"] });
    expect(await open({ title: "For later" })).toMatchObject({ requested: [], assignees: [] });
    repository.push({ by: "ana", files: { [CONFIG]: "pool: [bob]" } });
    await settle();
    expect(await open()).toMatchObject({ requested: ["bob"], assignees: [] });
  });

  it("follows the organisation's auto_assign.yml, with its groups", async () => {
    const file = `addReviewers: true\naddAssignees: author\nnumberOfReviewers: 1\nuseReviewGroups: true
reviewGroups: { one: [cy, bob], two: [fay, dee] }\n`;
    const { open } = await scene({ defaults: { [AUTO_ASSIGN]: file } });
    expect(await open()).toMatchObject({ requested: ["bob", "dee"], assignees: ["ana"] });
  });
});

describe("a broken config", () => {
  it("fails a check run on its commit, once, while the last valid config stays in force", async () => {
    const { open, repository, settle, github } = await scene();
    github.webhooks.duplicate({ event: "push", times: 2 });
    const valid = repository.push({ by: "ana", files: { [CONFIG]: "exclude: [bob]" } });
    const broken = repository.push({ by: "ana", files: { [CONFIG]: BROKEN } });
    await settle();
    const annotations = [{ path: CONFIG, start_line: 2, message: expect.stringMatching(/exclde.*exclude/) }];
    expect(repository.checkRuns).toMatchObject([
      { headSha: valid, conclusion: "success" },
      { headSha: broken, conclusion: "failure", output: { annotations } },
    ]);
    expect((await open()).requested).toEqual(["cy", "dee"]);
  });

  it.each([true, false])("fails the pull request that brings it, until fixed (fork: %s)", async (fork) => {
    const { open, repository, settle } = await scene();
    const pull = await open({ fork, author: fork ? "eli" : "ana", files: { "api/a.ts": "", [CONFIG]: BROKEN } });
    const broken = pull.headSha;
    pull.push({ files: { [CONFIG]: "count: 1" } });
    await settle();
    expect(repository.checkRuns).toMatchObject([
      { headSha: broken, conclusion: "failure" },
      { headSha: pull.headSha, conclusion: "success" },
    ]);
    expect(pull.requested).toEqual(["bob", "cy"]);
  });

  it("gets one check run where a push and its pull request both announce it", async () => {
    const { open, repository, settle, github } = await scene();
    const pull = await open();
    github.faults.latency({ route: "check-runs", method: "POST", milliseconds: 500 });
    pull.push({ files: { [CONFIG]: BROKEN } });
    await settle();
    expect(repository.checkRuns).toMatchObject([{ headSha: pull.headSha, conclusion: "failure" }]);
  });

  it("serves the pull requests that waited for it as soon as it is fixed", async () => {
    const { open, repository, settle } = await scene({ config: BROKEN });
    const pull = await open();
    expect(pull.requested).toEqual([]);
    repository.push({ by: "ana", files: { [CONFIG]: "count: 1\nexclude: [bob]\n" } });
    await settle();
    expect(pull.requested).toEqual(["cy"]);
  });

  it("keeps the organisation's last valid defaults, even in a repository that has been quiet since", async () => {
    const { open, defaultsRepository, settle } = await scene({ defaults: { [CONFIG]: "count: 2" } });
    defaultsRepository.push({ by: "ana", files: { [CONFIG]: "exclude: [bob]" } });
    defaultsRepository.push({ by: "ana", files: { [CONFIG]: BROKEN } });
    await settle();
    expect((await open()).requested).toEqual(["cy", "dee"]);
  });

  it.each([
    [CONFIG, "project-falcon: true"],
    [AUTO_ASSIGN, "numberOfReviewers: project-falcon"],
  ])("quotes nothing from the organisation's private %s, and blames nobody else for it", async (path, text) => {
    const { open, say, repository } = await scene({ defaults: { [path]: text }, privateDefaults: true });
    const { reply } = await say(await open(), "eli", "/suggest-reviewers");
    await open({ files: { [CONFIG]: null } });
    expect(repository.checkRuns.map(({ conclusion }) => conclusion)).toEqual(["neutral", "success"]);
    for (const shown of [reply, repository.checkRuns[0].output.summary]) {
      expect(shown).toContain(`The organisation's \`${path}\`, line 1.`);
      expect(shown).not.toContain("falcon");
    }
  });

  it("does not stop the requests of an app that may not write check runs", async () => {
    const { open, github } = await scene();
    github.faults.fail({ route: "check-runs", status: 403, times: Infinity });
    expect((await open({ files: { "api/a.ts": "", [CONFIG]: BROKEN } })).requested).toEqual(["bob", "cy"]);
  });
});

describe("what people wrote stays text", () => {
  const outsideCode = (markdown) => markdown.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");

  it.each(["api/@bob `` <img src=x> [x](https://example.org) `.ts", "api/a | b \\| c\n\n# @bob #1 <img>.ts"])(
    "in the path %j",
    async (path) => {
      const { open, say } = await scene({ history: changes([path], { bob: 12, cy: 6 }) });
      const pull = await open({ files: [path] });
      const { reply: table } = await say(pull, "ana", "/suggest-reviewers");
      await say(pull, "ana", "/suggest-reviewers why cy");
      expect(pull.appComments).toHaveLength(3);
      for (const { body } of pull.appComments) {
        expect(body).toContain("@bob");
        expect(outsideCode(body)).not.toMatch(/@|<img|example|^#/m);
      }
      const rows = table.split("\n").filter((line) => line.startsWith("|"));
      expect(new Set(rows.map((row) => row.split(/(?<!\\)\|/).length)).size).toBe(1);
    },
  );

  it("in labels, patterns and config problems", async () => {
    const label = "`@bob <img>";
    const { open, say, repository, settle } = await scene({
      config: `skip: { labels: ["${label}"] }\nrules: [{ paths: ["@cy<img>/"], reviewers: [fay] }]`,
    });
    const { reply } = await say(await open({ labels: [label] }), "ana", "/suggest-reviewers why bob");
    const { body } = (await open({ files: ["@cy<img>/a.ts"] })).appComments[0];
    repository.push({ by: "ana", files: { [CONFIG]: '"` @dee <img>": 1' } });
    await settle();
    for (const shown of [reply, body, repository.checkRuns[0].output.summary]) {
      expect(shown).toContain("<img>");
      expect(outsideCode(shown)).not.toMatch(/@|<img/);
    }
  });
});
