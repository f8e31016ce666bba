import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { writeHistoryFile } from "../../src/history/history-file.js";
import { formatDay } from "../../src/history/parse-time.js";
import { DAY } from "../../src/history/time.js";
import { loadConfig } from "../../src/policy/config/load.js";
import { startStandIn } from "../../stand-in/index.js";
import { CODEOWNERS, createMonorepo, monorepoHistory, PLANTED, summaryOf } from "../owners/monorepo.js";
import { gitWith } from "../support/real-git.js";
import { run, scratchFolder } from "./spawn.js";

async function onGitHub(codeowners: string | null = CODEOWNERS) {
  const github = await startStandIn({ validate: true });
  onTestFinished(async () => {
    await github.close();
    expect(github.violations).toEqual([]);
  });
  const repository = createMonorepo(github, Date.now(), codeowners);
  const cwd = scratchFolder();
  const { GHE_HOST, GHE_PROTOCOL } = github.env;
  const env = { GHE_HOST, GHE_PROTOCOL, XDG_CACHE_HOME: cwd, GITHUB_TOKEN: github.personalToken("ana") };
  const owners = (words: string[], more = {}) => run(["owners", ...words], { cwd, env: { ...env, ...more } });
  const json = async (words: string[], more = {}) => {
    const { stdout, stderr, status } = await owners([...words, "--json"], more);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  return { github, repository, cwd, owners, json, read: (name: string) => readFileSync(join(cwd, name), "utf8") };
}

describe("on GitHub", () => {
  it("finds each planted fault and no other, and writes a file that mends them", async () => {
    const { github, owners, json, read } = await onGitHub();
    const { findings, notes } = await json(["acme/mono"]);
    expect(findings.map(summaryOf).sort()).toEqual(PLANTED);
    expect(findings.map(({ cost }) => cost)).toEqual(findings.map(({ cost }) => cost).sort((a, b) => b - a));
    expect(notes).toEqual([]);

    const { stdout } = await owners(["acme/mono", "--write", "fixed", "--report", "report.html"]);
    expect(stdout).toContain("-/billing/   @olga  # Money\n");
    expect(stdout).toMatch(/\/api\/ @acme\/backend\n +24 changes, 24 reviewed by an owner: bob 12, cy 12/);
    expect(read("report.html")).toContain("Others review it");
    expect(read("fixed")).toBe(`# Who owns what.

/search/ @sam @sue

# The services
/api/ @acme/backend
/billing/   @olga @acme/payments  # Money
/web/ @wes @wyn @idle
/infra/ @ivy
/mobile/ @max @mia
/docs/ @dot @wes
/quiet/ @idle
/deps/ @idle
/vault/ @val
/sandbox/
`);
    const after = await json(["acme/mono", "--codeowners", "fixed"]);
    expect(after.findings.map(({ kind, path }) => `${kind} ${path}`).sort()).toEqual([
      "inactive /web/",
      "one-person vault/",
    ]);
    expect(github.calls.filter(({ route }) => !/^GET|graphql/.test(route))).toEqual([]);
  });

  it("works in a clone, where it keeps the edits to the file that it replaces", async () => {
    const { github, cwd, owners, read } = await onGitHub();
    execFileSync("git", ["init", "--quiet"], { cwd });
    execFileSync("git", ["remote", "add", "origin", `${github.url}/acme/mono.git`], { cwd });
    mkdirSync(join(cwd, ".github"));
    writeFileSync(join(cwd, ".github/CODEOWNERS"), `\uFEFF${CODEOWNERS}# Not pushed yet\n`.replaceAll("\n", "\r\n"));
    const { status, stderr } = await owners(["--write", ".github/CODEOWNERS"], { PATH: process.env.PATH });
    expect(status, stderr).toBe(0);
    expect(read(".github/CODEOWNERS")).toMatch(/\/search\/ @sam @sue\r\n.*@ivy\r\n.*# Not pushed yet\r\n$/s);
  });

  it("keeps the line for a directory that only the clone's branch has", async () => {
    const { github, owners } = await onGitHub();
    const git = gitWith(["api/v1/users.ts"]);
    git("remote", "add", "origin", `${github.url}/acme/mono.git`);
    git("update-ref", "refs/remotes/origin/main", "HEAD");
    git.write("ledger/new.ts", "");
    git.write("CODEOWNERS", "* @ana\n/ledger/ @pam\n/legacy/ @bob\n");
    const path = join(git("rev-parse", "--show-toplevel").trim(), "CODEOWNERS");
    await owners(["acme/mono", "--write", path], { PATH: process.env.PATH });
    expect(readFileSync(path, "utf8")).toMatch(/^\* @ana.*\n\/ledger\/ @pam\n$/);
  });

  it("leaves a byte-order mark at the start, and changes nothing on a second run", async () => {
    const { owners, read } = await onGitHub(`\uFEFF${CODEOWNERS.slice(CODEOWNERS.indexOf("/api/ "))}`);
    await owners(["acme/mono", "--write", "CODEOWNERS"]);
    const first = read("CODEOWNERS");
    expect(first).toMatch(/^\uFEFF\/search\/ @sam @sue\n\n\/api\/ @acme\/backend\n/);
    expect((await owners(["acme/mono", "--write", "CODEOWNERS"])).stdout).toContain("needed no change");
    expect(read("CODEOWNERS")).toBe(first);
  });

  it("covers a whole organisation", async () => {
    const { github, owners, json } = await onGitHub();
    const broken = { ".github/reviewgraph.yml": "cuont: 1" };
    github.createRepository("acme/broken", { files: broken }).openPull({ author: "ana", files: ["a.ts"] });
    const { findings, leftOut } = await json(["acme"]);
    expect(findings.map(summaryOf).sort()).toEqual(PLANTED);
    expect(findings[0].repository).toBe("acme/mono");
    expect(leftOut).toEqual([expect.stringMatching(/^acme\/broken is left out/)]);
    expect((await owners(["acme", "--write", "out"])).stderr).toContain("--write is for one repository");
  });

  it("accuses nobody of having left when the token sees neither members nor teams", async () => {
    const { github, json } = await onGitHub();
    const { findings, notes } = await json(["acme/mono"], { GITHUB_TOKEN: github.workflowToken("acme/mono") });
    expect(findings.filter(({ kind }) => kind === "cannot-review")).toEqual([]);
    expect(notes.join(" ")).toMatch(/cannot-review is not checked.*who is behind acme\/backend/);
  });

  it("says what would be lost without someone, with a config that loads", async () => {
    const { owners, json } = await onGitHub();
    const { findings, learning } = await json(["acme/mono", "--without", "@Val"]);
    expect(findings.map(summaryOf).sort()).toEqual([
      "cannot-review 15 /vault/ val ana",
      "one-person null vault/ val ana",
    ]);
    expect(loadConfig({ repository: learning }).config?.people).toEqual({ ana: { learning: ["/vault/"] } });
    expect((await json(["acme/mono", "--without", "bob"])).findings).toEqual([]);
    expect((await json(["acme/mono", "--without", "bob", "cy"])).findings).toMatchObject([{ path: "/api/" }]);
    expect((await owners(["acme/mono", "--without", "vall"])).stderr).toContain("Did you mean val?");
  });

  it("drafts a file, with a team where one fits, in which it finds no faulty line", async () => {
    const { owners, json, read } = await onGitHub(null);
    await owners(["acme/mono", "--write", "draft"]);
    expect(read("draft")).toMatch(/^\* @.*^\/billing\/ @acme\/payments$/ms);
    expect(read("draft")).not.toMatch(/gone|hidden|\[bot\]/);
    const { findings } = await json(["acme/mono", "--codeowners", "draft"]);
    expect(findings.map(({ kind }) => kind)).toEqual(["one-person"]);
  });
});

describe("on a history file", () => {
  async function withFiles() {
    const cwd = scratchFolder();
    const end = Date.UTC(2021, 0, 1);
    await writeHistoryFile(join(cwd, "mono.jsonl"), monorepoHistory(end));
    writeFileSync(join(cwd, "owners.txt"), CODEOWNERS);
    return {
      end,
      path: join(cwd, "owners.txt"),
      owners: (...words) => run(["owners", "mono.jsonl", "--codeowners", "owners.txt", ...words], { cwd }),
    };
  }

  it("finds what reviews alone can show, and says what they cannot", async () => {
    const { owners } = await withFiles();
    const { findings, notes } = JSON.parse((await owners("--json")).stdout);
    expect(
      findings
        .filter(({ path }) => !/infra|mobile/.test(path))
        .map(summaryOf)
        .sort(),
    ).toEqual([
      "inactive 7 /web/ idle ",
      "one-person null vault/ val ana",
      "others-review 6 /billing/ olga pam,pat,pia",
      "overridden 4 /api/v1/ null ",
      "unowned null search/ null sam,sue",
    ]);
    expect(notes.join(" ")).toMatch(/no-files is not checked.*cannot-review is not checked.*acme\/backend/);
  });

  it("judges only by what came before --to", async () => {
    const { owners, end } = await withFiles();
    const { findings } = JSON.parse((await owners("--json", "--to", formatDay(end - 250 * DAY))).stdout);
    expect(findings.map(({ kind }) => kind)).toEqual(["overridden"]);
  });

  it.each(["latin1", "utf16le"] as const)("refuses to correct a file in %s, and leaves it whole", async (encoding) => {
    const { owners, path } = await withFiles();
    const bytes = Buffer.from(`# René's list\n${CODEOWNERS}`, encoding);
    writeFileSync(path, bytes);
    expect((await owners("--write", "owners.txt")).stderr).toContain("error: Line 1 of CODEOWNERS is not UTF-8");
    expect(readFileSync(path)).toEqual(bytes);
  });

  it("refuses to write over its inputs", async () => {
    const { owners } = await withFiles();
    expect((await owners("--write", "mono.jsonl")).stderr).toContain("is the history file itself");
    expect((await owners("--report", "owners.txt")).stderr).toContain("is the --codeowners file");
  });
});
