import { describe, expect, it } from "vitest";
import { createDashboard } from "../../src/web/dashboard.js";
import { signedIn } from "../web/visitor.js";
import { CONFIG, changes, useScenes, WRITERS } from "./scene.js";

const scene = useScenes({ app: { pages: createDashboard } });
const GO = "/suggest-reviewers";
const ONE = "count: 1\nspreadLoad: 0\n";
const commentOn = (pull) => pull.appComments[0]?.body;
const annotationsOf = (run) => run.output.annotations.map(({ start_line, message }) => `${start_line}: ${message}`);

describe("a rule", () => {
  it("matches on the author, a label or the size, and on all that it gives together", async () => {
    const rules = `rules:
      - { authors: ["dependabot[bot]", ORG/juniors], reviewers: [dee] }
      - { labels: [Security, privacy], reviewers: [fay] }
      - { paths: ["api/*.{ts,tsx}"], minLines: 400, reviewers: [cy] }`;
    const { open } = await scene({ config: ONE + rules, teams: { juniors: { members: ["fay"] } } });
    const sized = (path, lines) => ({ files: [{ path, additions: lines - 1, deletions: 1 }] });
    const cases = [
      [{}, ["bob"], "reviewed"],
      [{ author: "dependabot[bot]" }, ["dee"], "the rule for the author `dependabot[bot]`"],
      [{ author: "fay" }, ["dee"], "the rule for the author `fay`"],
      [{ labels: ["bug", "security"] }, ["fay"], "the rule for the label `security`"],
      [sized("api/b.tsx", 399), ["bob"], "reviewed"],
      [sized("api/b.go", 400), ["bob"], "reviewed"],
      // Last, since the ranker favours whoever is awaited on the author's latest change to a file.
      [sized("api/b.tsx", 400), ["cy"], "the rule for `api/*.{ts,tsx}` and changes of 400 lines or more"],
    ];
    for (const [fields, requested, reason] of cases) {
      const pull = await open(fields);
      expect([pull.requested, commentOn(pull)]).toEqual([requested, expect.stringContaining(reason)]);
    }
  });

  it("adds its person when a label or a push comes to meet it, and changes nothing else", async () => {
    const rules = "rules: [{ labels: [security], reviewers: [fay] }, { minLines: 400, reviewers: [dee] }]";
    const { open, settle, pinged } = await scene({ config: ONE + rules });
    const pull = await open();
    pull.label("security");
    await settle();
    pull.push({ files: [{ path: "api/big.ts", additions: 400 }] });
    await settle();
    expect(pinged(pull)).toEqual(["bob", "fay", "dee"]);
  });
});

describe("skipping", () => {
  it("holds a change to listed paths until a push touches something else", async () => {
    const { open, say, settle } = await scene({ config: `${ONE}skip: { paths: [docs/] }` });
    const pull = await open({ files: ["docs/a.md", "docs/b.md"] });
    expect([pull.requested, pull.appComments]).toEqual([[], []]);
    expect((await say(pull, "ana", `${GO} why not bob`)).reply).toContain("skips every file that it changes");
    pull.push({ files: ["api/a.ts"] });
    await settle();
    expect(pull.requested).toEqual(["bob"]);
  });

  it("takes a base branch back with !", async () => {
    const { open, repository } = await scene({ config: `${ONE}skip: { baseBranches: ["*", "!main"] }` });
    repository.push({ branch: "next", files: ["a"] });
    expect([(await open()).requested, (await open({ base: "next" })).requested]).toEqual([["bob"], []]);
  });
});

describe("a login that matches nobody", () => {
  it("is named in the pull request's comment, and on its line in the check run", async () => {
    const { open, repository, settle } = await scene({
      private: true,
      defaults: { [CONFIG]: "teams: { core: [cy] }" },
    });
    repository.push({ by: "ana", files: { [CONFIG]: "# not bobb\npool: [Bobb]\nexclude: [core, /ghosts]" } });
    await settle();
    expect(repository.checkRuns).toMatchObject([{ conclusion: "neutral" }]);
    expect(annotationsOf(repository.checkRuns[0])).toEqual([
      expect.stringMatching(/^2: .*bobb.*Did you mean bob\?/),
      expect.stringMatching(/^3: The team \/ghosts was not found/),
    ]);
    expect(commentOn(await open())).toContain("`bobb`, which matches nobody in this repository. Did you mean `bob`?");
  });

  it("is reported with the new one after a rename, and still followed", async () => {
    const { open, github, settle } = await scene({ config: "pool: [maiden]", people: [...WRITERS, "maiden"] });
    await open();
    github.user("maiden").rename("married");
    await settle();
    const pull = await open();
    expect([pull.requested, commentOn(pull)]).toEqual([["married"], expect.stringContaining("who is now `married`")]);
  });

  it("does not let a stranger's pull request find out who reads a public repository, or which teams exist", async () => {
    const teams = { seen: { members: ["dee"], access: false }, hidden: { members: ["cy"], secret: true } };
    const { open, repository } = await scene({ teams, before: (where) => where.addCollaborator("reader", "read") });
    for (const guess of ["reader, /seen, /hidden", "nobody, /none, /absent"])
      await open({ fork: true, author: "eli", files: { [CONFIG]: `pool: [${guess}]` } });
    const [right, wrong] = repository.checkRuns.map(({ output }) => output.summary);
    expect(right.replace("reader", "nobody")).toBe(wrong);
  });
});

describe("CODEOWNERS", () => {
  it("gets a check run only for a change that leaves a line without effect", async () => {
    const { open, repository } = await scene();
    await open({ files: { ".github/CODEOWNERS": "* @bob\n/docs/ @cy" } });
    expect(repository.checkRuns).toEqual([]);
    await open({ files: { ".github/CODEOWNERS": "/docs/ @cy\n* @bob\n[ab] @dee" } });
    expect(annotationsOf(repository.checkRuns[0])).toEqual([
      expect.stringMatching(/^1: .*line 2 matches all of its files/),
      expect.stringMatching(/^3: .*skipped/),
    ]);
  });

  it("is reported in the comment when it is ignored, and reviewers are still asked", async () => {
    const alike = Array.from({ length: 501 }, (_, line) => `*${[...String(line)].join("*")}* @dee`).join("\n");
    const pull = await (await scene({ config: ONE, files: { CODEOWNERS: alike } })).open();
    expect([pull.requested, commentOn(pull)]).toEqual([["bob"], expect.stringMatching(/No code owners.*too alike/)]);
  });
});

it("takes jean-bot for a person, with his past reviews, once the config names him", async () => {
  const history = changes(["api/a.ts"], { "jean-bot": 12, "ci-bot": 12, cy: 3 });
  const { open, repository, settle, say } = await scene({ history, people: [...WRITERS, "jean-bot", "ci-bot"] });
  expect((await open()).requested).not.toContain("jean-bot");
  repository.push({ by: "ana", files: { [CONFIG]: `${ONE}people: { jean-bot: { share: 1 } }` } });
  await settle();
  const pull = await open();
  expect([pull.requested, commentOn(pull)]).toEqual([
    ["jean-bot"],
    expect.stringContaining("reviewed 12 of the last 13"),
  ]);
  expect((await say(pull, "ci-bot", `${GO} help`)).reactions).toEqual([]);
  await say(pull, "jean-bot", `${GO} decline`);
  expect(pull.requested).toEqual(["cy"]);
});

it("falls back on a stored config that lacks the keys which were added since", async () => {
  const { open, repository, services, settle } = await scene({ config: ONE });
  repository.push({ by: "ana", files: { [CONFIG]: "cuont: 1" } });
  await settle();
  const stored = { count: 1, maxReviewers: 5, skip: { drafts: true }, rules: [{ paths: ["*"], reviewers: ["dee"] }] };
  await services.database.sql("update repositories set last_valid_config = $2 where id = $1", [repository.id, stored]);
  expect((await open()).requested).toEqual(["dee"]);
});

describe("commands", () => {
  it("change only whom their arguments name, and refuse briefly what is unclear", async () => {
    const { open, say } = await scene({ config: "spreadLoad: 0" });
    const pull = await open();
    expect((await say(pull, "ana", `<!--\n${GO} reroll\n-->`)).reactions).toEqual([]);
    for (const words of ["reroll bob, cy can stay", "request @dee", "away until 07/08/2026"]) {
      const { reactions, reply } = await say(pull, "ana", `${GO} ${words}`);
      expect([reactions, reply.includes("| --- |"), pull.requested]).toEqual([["confused"], false, ["bob", "cy"]]);
    }
    await say(pull, "ana", `${GO} reroll bob - cy can stay`);
    expect(pull.requested).toEqual(["cy", "dee"]);
  });

  it("give a reason for everyone who was not picked", async () => {
    const config = `${ONE}rules: [{ labels: [db], reviewers: [fay] }]`;
    const { open, say } = await scene({ config, private: true, people: [...WRITERS, "gus"] });
    const whyNot = async (pull, login) => (await say(pull, "ana", `${GO} why not ${login}`)).reply;
    const usual = await open();
    expect(await whyNot(usual, "cy")).toContain("ranks below `bob`");
    expect(await whyNot(usual, "gus")).toContain("nothing in the history");
    expect(await whyNot(await open({ reviewers: ["dee"] }), "bob")).toContain("had enough reviewers: `dee`");
    expect(await whyNot(await open({ labels: ["db"] }), "bob")).toContain(
      "the bot picked `fay` (picked by the rule for the label",
    );
    await say(usual, "bob", `${GO} away`);
    const without = await open();
    await say(usual, "bob", `${GO} back`);
    expect(await whyNot(without, "bob")).toContain("could not be when the reviewers were picked");
  });
});

it("shows private defaults on a decision's page only to those who can read them, even once they are gone", async () => {
  const defaults = { [CONFIG]: 'exclude: [bob]\nrules: [{ paths: ["{api,secret-project}/**"], reviewers: [dee] }]' };
  const stage = await scene({ defaults, privateDefaults: true, people: [...WRITERS, "guest"] });
  const [{ id }] = await stage.decisions(await stage.open());
  const pageFor = async (login) => (await signedIn({ app: { url: stage.appUrl } }, login)).html(`/decisions/${id}`);
  const PRIVATE = /secret-project|excluded in the config/g;
  expect((await pageFor("ana")).match(PRIVATE)).toHaveLength(2);
  for (const files of [undefined, { [CONFIG]: null }]) {
    if (files) stage.defaultsRepository.push({ by: "ana", files });
    await stage.settle();
    const page = await pageFor("guest");
    expect([page.match(PRIVATE), page.includes("picked by a rule")]).toEqual([null, true]);
  }
});
