import { program } from "commander";
import { mean } from "simple-statistics";
import { actualReviewers, isScored } from "../src/backtest/truth.js";
import { readRawHistory } from "../src/history/history-file.js";
import { monthStart } from "../src/history/months.js";
import type { Time } from "../src/history/time.js";
import type { Login, PullRequest } from "../src/history/types.js";
import { mostFirst } from "../src/owners/changes.js";
import { type DraftLine, draftLines, draftText } from "../src/owners/draft.js";
import { bestReviewers, MOST_OWNERS, votesOf } from "../src/owners/suggest.js";
import { Survey } from "../src/owners/survey.js";
import { parseCodeowners } from "../src/policy/codeowners.js";
import { DEFAULT_CONFIG } from "../src/policy/config/schema.js";
import { historyPath, scoredSpan } from "./blend/histories.js";
import { printTable } from "./blend/markdown.js";

/** The constants of `draft.ts` were settled on these teams alone. */
const SETTLED_ON = ["bmcweb", "cue", "gitlab-runner", "khan-perseus", "meta-velox", "onap-cps"];
const HELD_OUT = ["comm", "fdio-vpp", "jgit", "meta-rocksdb", "odl-netconf", "spdk"];
const SCORED_MONTHS = 6;
const AUTHOR_LINES = 30;

const WRITERS: Record<string, (survey: Survey) => DraftLine[]> = {
  "Top authors": topAuthors,
  "One line": oneLine,
  Draft: (survey) => draftLines(survey),
};

/** The best three reviewers of the whole repository. Squaring halves the half-life to 60 days, which suits one line better. */
function oneLine(survey: Survey): DraftLine[] {
  const votes = votesOf(survey, survey.areas.root.changes).map((vote) => ({ ...vote, weight: vote.weight ** 2 }));
  return [{ directory: "", owners: bestReviewers(votes, () => 1) }];
}

/** What a generator that reads git would write: the three who changed each of the busiest directories most. */
function topAuthors({ areas }: Survey): DraftLine[] {
  return areas
    .all()
    .sort((first, second) => second.changes.length - first.changes.length)
    .slice(0, AUTHOR_LINES)
    .map(({ path, changes }) => {
      const counts = new Map<Login, number>();
      for (const { pull } of changes) counts.set(pull.author, (counts.get(pull.author) ?? 0) + 1);
      const owners = mostFirst(counts).map(([login]) => login);
      return { directory: path, owners: owners.slice(0, MOST_OWNERS) };
    })
    .sort((first, second) => (first.directory < second.directory ? -1 : 1));
}

/** The score, the owners whom GitHub would request for a pull request, and the number of lines. */
function score(lines: readonly DraftLine[], pulls: readonly PullRequest[], from: Time): number[] {
  const codeowners = parseCodeowners(draftText(lines));
  const to = monthStart(from, SCORED_MONTHS);
  const scored = pulls.filter((pull) => from <= pull.createdAt && pull.createdAt < to && isScored(pull));
  const shares = scored.map((pull) => {
    const reviewers = actualReviewers(pull).map((login) => `@${login}`);
    return mean(pull.files.map((file) => Number(codeowners.ownersOf(file).some((owner) => reviewers.includes(owner)))));
  });
  const requested = scored.map(
    ({ files, author }) => new Set(files.flatMap(codeowners.ownersOf).filter((owner) => owner !== `@${author}`)).size,
  );
  return [100 * mean(shares), mean(requested), lines.length];
}

const columnMeans = (rows: readonly number[][]): number[] => rows[0]!.map((_, at) => mean(rows.map((row) => row[at]!)));

/** For each writer, the means over every half-year of the team's span. */
async function measure(folder: string, name: string): Promise<number[][]> {
  const pulls = await readRawHistory(historyPath(folder, name));
  const span = scoredSpan(name);
  const surveys: Survey[] = [];
  for (let at = span.from; at < span.to; at = monthStart(at, SCORED_MONTHS)) {
    surveys.push(new Survey({ at, pulls, config: DEFAULT_CONFIG, directory: { teams: [] } }));
  }
  return Object.values(WRITERS).map((write) =>
    columnMeans(surveys.map((survey) => score(write(survey), pulls, survey.facts.at))),
  );
}

program
  .description("Print the tables of docs/methods/owners.md.")
  .argument("<history-folder>", "holds NAME.jsonl.gz for each history")
  .argument("[names...]", "only these histories")
  .parse();
const [folder, ...only] = program.args as [string, ...string[]];
const results = new Map<string, number[][]>();
for (const name of only.length > 0 ? only : [...SETTLED_ON, ...HELD_OUT])
  results.set(name, await measure(folder, name));

const writers = Object.keys(WRITERS);
const meansOver = (names: readonly string[]): number[][] =>
  writers.map((_, writer) => columnMeans(names.map((name) => results.get(name)![writer]!)));
const groups = { "Settled on": SETTLED_ON, "Held out": HELD_OUT, All: [...results.keys()] };
const means = Object.entries(groups)
  .filter(([, names]) => names.every((name) => results.has(name)))
  .map(([label, names]) => [`**${label}**`, meansOver(names)] as const);
printTable(
  ["Team", ...writers, "Draft's lines"],
  [...results, ...means].map(([name, each]) => [name, ...each.map(([share]) => share!), each.at(-1)![2]!]),
);
printTable(
  ["File", "Score", "Owners requested for a pull request", "Lines"],
  meansOver(groups.All).map((figures, writer) => [writers[writer]!, ...figures]),
);
