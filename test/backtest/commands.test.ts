import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { writeHistoryFile } from "../../src/history/history-file.js";
import { twoAreaHistory } from "../history/builders.js";
import { GIT_COMMANDS, gitWith } from "../support/real-git.js";
import { reviewgraph } from "./run-cli.js";

const folder = mkdtempSync(join(tmpdir(), "commands-"));
const history = join(folder, "history.jsonl.gz");
const settings = join(folder, "empty");
beforeAll(async () => {
  writeFileSync(settings, "");
  await writeHistoryFile(history, twoAreaHistory(90));
});
afterAll(() => rmSync(folder, { recursive: true }));

describe("backtest", () => {
  it("scores the blend beside most-active on a span that it names, and writes predictions", () => {
    const { stdout, status } = reviewgraph("backtest", history, "--predictions", join(folder, "said.jsonl"));
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /60 pull requests opened from 2024-01-31 until 2024-03-31[\s\S]*blend[\s\S]*most-active[\s\S]*trained on/,
    );
    const lines = readFileSync(join(folder, "said.jsonl"), "utf8").trim().split("\n");
    expect(lines).toHaveLength(60);
    expect(JSON.parse(lines[0]!)).toMatchObject({
      number: 31,
      ranked: expect.arrayContaining(["uma"]),
      picked: expect.arrayContaining(["uma"]),
    });
  });

  it("leads with the three figures and a verdict, and gives a config that check-config accepts", () => {
    const { stdout } = reviewgraph("backtest", history);
    expect(stdout).toMatch(
      /team's[\s\S]*already knows.*\n.*busiest person.*\n.*would not have answered[\s\S]*count: 1/,
    );
    expect(stdout).not.toMatch(/MRR|calibration|Gini|chrev/i);
    const config = join(folder, "advised.yml");
    writeFileSync(config, stdout.split("reviewgraph.yml:\n\n")[1].split("\n\n")[0]);
    expect(readFileSync(config, "utf8")).toMatch(/^count: 1$[\s\S]*^spreadLoad: /m);
    expect(reviewgraph("check-config", config).status).toBe(0);
  });

  it("shows MRR and calibration when a protocol is named, and no figure for the load without picks", () => {
    const config = join(folder, "nobody.yml");
    writeFileSync(config, "count: 0");
    const { stdout } = reviewgraph("backtest", history, "--protocol", "replay", "--config", config);
    expect(stdout).toMatch(/MRR@3[\s\S]*blend .*│ – +│ – +│ – +│\n[\s\S]*Calibration error/);
  });

  it("makes a study of lists of values", () => {
    const { rankers } = JSON.parse(
      reviewgraph("backtest", history, "--mu", "0,0.9", "--relations", "re+ct", "--json").stdout,
    );
    expect(rankers).toMatchObject([
      { label: "hypergraph mu=0 relations=re+ct", top1: 0 },
      { label: "hypergraph mu=0.9 relations=re+ct", top1: 100 },
      { label: "most-active" },
    ]);
  });

  it.each([
    [["missing.jsonl"], /no file missing.jsonl/],
    [[history, "--from", "01/02/2024"], /year first/],
    [[history, "--ranker", "best"], /The rankers are/],
    [[history, "--predictions", history], /the history file itself/],
    [[history, "--config", settings, "--predictions", `${folder}/./empty`], /is the --config file/],
    [[history, "--codeowners", settings, "--report", settings], /is the --codeowners file/],
    [[history, "--predictions", join(folder, "new"), "--report", `${folder}/./new`], /is the --predictions file too/],
    [[history, "--report", join(folder, "missing", "report.html")], /no folder .*missing/],
    [[history, "--study", "all", "--predictions", join(folder, "new")], /cannot be used with/],
  ])("refuses %j without a stack trace", (args, message) => {
    const { stdout, stderr, status } = reviewgraph("backtest", ...args);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});

describe("suggest", () => {
  const suggest = (...args: string[]) => JSON.parse(reviewgraph("suggest", history, "--json", ...args).stdout);

  it("ranks with reasons, however the path is typed", () => {
    const { ranked, picked } = suggest("--author", "someone", "--files", "./db/file-1.ts");
    expect(ranked[0]).toMatchObject({
      login: "dana",
      score: expect.any(Number),
      reasons: expect.arrayContaining([expect.stringMatching(/^reviewed .* db\//)]),
    });
    expect(picked[0]).toBe("dana");
  });

  it("knows the author in any spelling, and nothing after --at", () => {
    const { ranked } = suggest(
      "--author",
      "@UMA",
      "--files",
      "db/x.ts",
      "--ranker",
      "most-active",
      "--at",
      "2024-01-05",
    );
    expect(ranked).toMatchObject([{ login: "dana", score: 2 }]);
  });

  it("takes the lines of one argument as paths", () => {
    expect(suggest("--author", "someone", "--files", "db/file-1.ts\r\nui/file-2.ts\r\n")).toEqual(
      suggest("--author", "someone", "--files", "db/file-1.ts", "ui/file-2.ts"),
    );
  });

  it("reads what real git prints, and refuses it once a shell has split it into words", () => {
    const git = gitWith(["db/file-1.ts", "ui/file-2.ts"]);
    git("rm", "-q", "db/file-1.ts");
    const loginsFor = (text: string) =>
      suggest("--author", "someone", "--files", text).ranked.map(({ login }) => login);
    const expected = loginsFor("db/file-1.ts");
    for (const command of GIT_COMMANDS) expect(loginsFor(git(...command.split(" "))), command).toEqual(expected);
    const words = git("status", "-sb").trim().split(/\s+/);
    const { status, stderr } = reviewgraph("suggest", history, "--author", "someone", "--files", ...words);
    expect([status, stderr]).toEqual([1, expect.stringContaining('--files "$(git diff --name-status')]);
  });

  it.each([
    [["--files", "db/file-1.ts", "db/new.ts"], /^$/],
    [["--files", "db/"], /^$/],
    [["--files", "elsewhere/x.ts"], /any of these files/],
    [["--files", "db/file-1.ts", "--at", "2042-01-01"], /before 2042-01-01.*from 2024-01-01 to 2024-03-30/],
  ])("notes a likely slip, if there is one, in %j", (args, note) => {
    const { status, stderr } = reviewgraph("suggest", history, "--author", "someone", ...args);
    expect([status, stderr]).toEqual([0, expect.stringMatching(note)]);
  });

  it("names the lines of CODEOWNERS that it skips", () => {
    const codeowners = join(folder, "CODEOWNERS");
    writeFileSync(codeowners, "# owners\r\n\r\ndb/ dana\r\nui/ @uma\r\n* @uma, @dana\r\n");
    const { stderr } = reviewgraph("suggest", history, "--author", "a", "--files", "db/", "--codeowners", codeowners);
    expect(stderr.match(/line \d+(?=: This line is skipped)/g)).toEqual(["line 3", "line 5"]);
  });

  it("picks nobody for a skipped pull request", () => {
    writeFileSync(join(folder, "config.yml"), "skip: { authors: [someone] }");
    const result = suggest("--author", "someone", "--files", "db/x.ts", "--config", join(folder, "config.yml"));
    expect(result).toMatchObject({ picked: [], skipped: "the config skips its author" });
  });
});
