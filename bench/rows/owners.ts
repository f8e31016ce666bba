import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { max } from "simple-statistics";
import { writeHistoryFile } from "#built/history/history-file.js";
import { directoryOf } from "#built/history/paths.js";
import type { PullRequest } from "#built/history/types.js";
import { duration, type Figure, megabytes, rounded, within } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { runCommand, runNode } from "../support/processes.js";
import { repeat, waitFor } from "../support/timing.js";
import { signIn } from "./dashboard.js";

const LINES = 5_000;
const VIEWS = 10;
const LIMITS = { time: 5_000, bytes: 500e6 };

export async function* owners(fixtures: Fixtures): AsyncGenerator<Figure> {
  const folder = await mkdtemp(join(tmpdir(), "reviewgraph-bench-"));
  try {
    const { files, codeowners } = await writeInputs(fixtures, folder);
    yield* command(folder);
    yield* pages(fixtures, files, codeowners);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function writeInputs(fixtures: Fixtures, folder: string): Promise<{ files: string[]; codeowners: string }> {
  const pulls = await fixtures.history("large");
  const codeowners = codeownersFor(pulls);
  await writeHistoryFile(join(folder, "history.jsonl"), pulls);
  await writeFile(join(folder, "owners.txt"), codeowners);
  return { files: [...new Set(pulls.flatMap(({ files }) => files))], codeowners };
}

/** A line for each directory, then for single files. Each names whoever last wrote there, so many have a finding. */
function codeownersFor(pulls: readonly PullRequest[]): string {
  const authors = new Map(pulls.flatMap(({ files, author }) => files.map((file) => [file, author] as const)));
  const directories = new Map(Array.from(authors, ([file, author]) => [directoryOf(file), author]));
  return [...directories, ...authors]
    .slice(0, LINES)
    .map(([path, author]) => `/${path} @${author}\n`)
    .join("");
}

async function* command(folder: string): AsyncGenerator<Figure> {
  const history = join(folder, "history.jsonl");
  const reader = import.meta.resolve("#built/history/history-file.js");
  const reading = await runNode(
    "-e",
    `import("${reader}").then((file) => file.readRawHistory(process.argv[1]))`,
    history,
  );
  const runs = {
    [`checking and correcting ${rounded(LINES)} lines`]: ["--codeowners", join(folder, "owners.txt")],
    "drafting a file": [],
  };
  for (const [label, words] of Object.entries(runs)) {
    const { time, peakBytes } = await runCommand("owners", history, ...words, "--write", join(folder, "written"));
    yield {
      what: `owners on 100,000 pull requests, ${label}, whole process`,
      measured: `${duration(time)} and ${megabytes(peakBytes)}`,
      baseline: `${duration(reading.time)} and ${megabytes(reading.peakBytes)} only to read the history file`,
      target: { text: "5 s, 500 MB", met: time <= LIMITS.time && peakBytes <= LIMITS.bytes },
    };
  }
}

async function* pages(fixtures: Fixtures, files: readonly string[], codeowners: string): AsyncGenerator<Figure> {
  const { site, repository, reviewers } = await fixtures.repository("large");
  const tree = { ...Object.fromEntries(files.map((file) => [file, ""])), CODEOWNERS: codeowners };
  repository.push({ files: tree });
  site.github.organization(site.organisation).addMember(reviewers[0]!);
  const app = await site.startApp();
  const cookie = await signIn(app.url, reviewers[0]!);
  const views = (path: string): Promise<number[]> =>
    repeat(1 + VIEWS, () =>
      waitFor(async () => {
        const response = await fetch(app.url + path, { headers: { cookie } });
        await response.text();
        if (!response.ok) throw new Error(`${path} answered ${response.status}`);
      }),
    );
  const [, ...home] = await views("/");
  const paths = {
    owners: `/repos/${repository.fullName}/owners`,
    person: `/orgs/${site.organisation}/people/${reviewers[0]}`,
  };
  for (const [page, path] of Object.entries(paths)) {
    const [first, ...later] = await views(path);
    yield {
      what: `The ${page} page, slowest of ${VIEWS} after the first, 100,000 pull requests and ${rounded(LINES)} lines`,
      measured: `${duration(max(later))}; the first since the start ${duration(first!)}`,
      baseline: `${duration(max(home))} for the home page`,
      target: within(300, max(later)),
    };
  }
  await app.stop();
  // Other rows share this repository.
  repository.push({ files: Object.fromEntries(Object.keys(tree).map((path) => [path, null])) });
}
