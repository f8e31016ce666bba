import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeHistoryFile } from "#built/history/history-file.js";
import type { PullRequest } from "#built/history/types.js";
import { duration, type Figure, megabytes, within } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { type Run, runCommand, runNode } from "../support/processes.js";
import { repeat } from "../support/timing.js";

const ONLY_PARSE = `zlib.gunzipSync(fs.readFileSync(process.argv[1])).toString().trim().split("\\n").map((line) => JSON.parse(line))`;

export async function* suggest(fixtures: Fixtures): AsyncGenerator<Figure> {
  const folder = await mkdtemp(join(tmpdir(), "reviewgraph-bench-"));
  try {
    const path = join(folder, "large.jsonl.gz");
    const pulls = await fixtures.history("large");
    await writeHistoryFile(path, pulls);
    yield (await measure("a file of 100,000 pull requests", path, pulls.at(-1)!, 1)).figure;
  } finally {
    await rm(folder, { recursive: true });
  }
  const { figure, time } = await measure(
    "django's file",
    fixtures.file("django"),
    (await fixtures.history("django")).at(-1)!,
    5,
  );
  yield { ...figure, target: within(1_000, time) };
}

async function measure(
  label: string,
  path: string,
  like: PullRequest,
  runs: number,
): Promise<{ figure: Figure; time: number }> {
  const medianRun = async (start: () => Promise<Run>): Promise<Run> =>
    (await repeat(runs, start)).sort((first, second) => first.time - second.time)[runs >> 1]!;
  const ours = await medianRun(() =>
    runCommand("suggest", path, "--json", "--author", like.author, "--files", ...like.files),
  );
  if (JSON.parse(ours.output).picked.length === 0) throw new Error(`suggest picked nobody from ${path}`);
  const bare = await medianRun(() => runNode("--eval", ONLY_PARSE, path));
  const figure = {
    what: `suggest on ${label}, whole process`,
    measured: `${duration(ours.time)} and ${megabytes(ours.peakBytes)}`,
    baseline: `${duration(bare.time)} and ${megabytes(bare.peakBytes)} for a process that only unzips and parses it`,
  };
  return { figure, time: ours.time };
}
