import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { median, sum } from "simple-statistics";
import { YEAR } from "#built/history/time.js";
import type { PullRequest } from "#built/history/types.js";
import { type RepositoryHandle, type StandIn, startStandIn } from "../../stand-in/index.js";
import { duration, type Figure, rounded, within } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { generated, mostlyClosed, upToYesterday } from "../support/histories.js";
import { repeat, waitFor } from "../support/timing.js";

const CLI = fileURLToPath(import.meta.resolve("#built/cli/main.js"));
const ACTION = fileURLToPath(import.meta.resolve("#built/action/main.js"));
/** GitHub's clock is this far behind, so that no run waits for requests that might trail an opening. */
const LAG = 60_000;
const WARM_RUNS = 3;
const OWNER_REPOSITORIES = 5;

const run = promisify(execFile);

interface World {
  github: StandIn;
  folder: string;
}

interface Run {
  time: number;
  /** REST calls and GraphQL points together. */
  points: number;
  output: string;
}

/** Whole processes against the stand-in, whose own time is included. */
export async function* token(fixtures: Fixtures): AsyncGenerator<Figure> {
  const github = await startStandIn({ hourlyLimit: 5_000, clock: () => Date.now() - LAG });
  const world = { github, folder: await mkdtemp(join(tmpdir(), "reviewgraph-bench-")) };
  try {
    await checkOutTag(join(world.folder, "tag"));
    yield* onRepository(world, "small", generated(100));
    yield* onOwner(world);
    const django = mostlyClosed(upToYesterday(await fixtures.history("django")));
    yield* onRepository(
      world,
      "django",
      django.filter(({ createdAt }) => createdAt > Date.now() - 2 * YEAR),
    );
  } finally {
    await github.close();
    await rm(world.folder, { recursive: true });
  }
}

async function* onRepository(world: World, name: string, pulls: readonly PullRequest[]): AsyncGenerator<Figure> {
  const { github, folder } = world;
  const repository = addRepository(github, `acme/${name}`, pulls);
  const { author, files } = pulls.at(-1)!;
  const label = `${name} (${rounded(pulls.length)} pull requests)`;
  const cwd = await makeClone(join(folder, name), repository.fullName, files);
  const cli = (cache: string, ...words: string[]): Promise<Run> =>
    measure(world, [CLI, ...words], { cache: name + cache, cwd });
  const warm = async (start: () => Promise<Run>): Promise<Run> => {
    const runs = await repeat(WARM_RUNS, start);
    return { ...runs[0]!, time: median(runs.map(({ time }) => time)) };
  };
  const cost = ({ time, points }: Run): string => `${duration(time)} and ${points} calls or points`;

  const whole = await cli("", "suggest", "--full");
  const cold = await cli("-cold", "suggest");
  const wholeCost = `${cost(whole)} to read it all first`;
  yield { what: `suggest in a clone of ${label}, no cache`, measured: cost(cold), baseline: wholeCost };
  const cached = await warm(() => cli("", "suggest"));
  if (!cached.output.startsWith("Picked")) throw new Error(`suggest picked nobody in ${name}`);
  const idle = await warm(() => cli("", "--help"));
  yield {
    what: "The same with its cache",
    measured: cost(cached),
    baseline: `${duration(idle.time)} only to print the help`,
    target: within(1_000, cached.time),
  };

  const serve = async (start: (number: number) => Promise<Run>): Promise<Run> => {
    const pull = repository.openPull({ author, files });
    const served = await start(pull.number);
    if (pull.requested.length === 0) throw new Error(`Nobody was requested in ${name}: ${served.output}`);
    pull.close();
    return served;
  };
  const assigned = await warm(() => serve((number) => cli("", "assign", "--pr", `${number}`)));
  yield {
    what: `assign on ${label}, with its cache`,
    measured: cost(assigned),
    baseline: `${cost(cached)} to suggest`,
  };

  const action = (cache: string, main = join(folder, "runner/bundle/main.mjs")): Promise<Run> =>
    serve(async (number) => {
      const event = join(folder, "event.json");
      await writeFile(event, JSON.stringify({ action: "opened", pull_request: { number } }));
      const env = {
        GITHUB_REPOSITORY: repository.fullName,
        GITHUB_EVENT_NAME: "pull_request_target",
        GITHUB_EVENT_PATH: event,
        INPUT_TOKEN: github.workflowToken(repository.fullName),
      };
      const install = [join(folder, "tag/scripts/install-action.mjs"), join(folder, "runner")];
      const installing = main === ACTION ? 0 : (await measure(world, install, { cache })).time;
      const served = await measure(world, [main], { cache: name + cache, cwd, env });
      return { ...served, time: installing + served.time };
    });
  const [first, later] = [await action("-action"), await warm(() => action(""))];
  yield {
    what: `The Action from a release tag on ${label}, with its cache`,
    measured: cost(later),
    baseline: `${duration((await warm(() => action("", ACTION))).time)} unbundled, and already installed`,
    target: within(2_000, later.time),
  };
  yield {
    what: "The same with no cache",
    measured: cost(first),
    baseline: `${cost(later)} with its cache`,
    target: { text: "100 calls or points", met: first.points <= 100 },
  };
}

async function* onOwner(world: World): AsyncGenerator<Figure> {
  const names = Array.from({ length: OWNER_REPOSITORIES }, (_, position) => `many/repository-${position}`);
  for (const [position, name] of names.entries()) addRepository(world.github, name, generated(100, position + 1));
  const together = await measure(world, [CLI, "backtest", "many"], { cache: "together" });
  let apart = 0;
  for (const name of names) apart += (await measure(world, [CLI, "backtest", name], { cache: "apart" })).time;
  yield {
    what: `backtest OWNER, ${names.length} repositories of 100 pull requests, no cache`,
    measured: duration(together.time),
    baseline: `${duration(apart)} for a run on each`,
  };
}

/** Writes what the Action's install step reads on a release tag. */
async function checkOutTag(folder: string): Promise<void> {
  const scripts = new URL("../../scripts/", import.meta.url);
  const { bundleAction } = await import(new URL("bundle-action.mjs", scripts).href);
  await cp(scripts, join(folder, "scripts"), { recursive: true });
  await bundleAction(fileURLToPath(new URL("..", scripts)), join(folder, "bundle"));
}

function addRepository(github: StandIn, name: string, pulls: readonly PullRequest[]): RepositoryHandle {
  const reviewers = new Set(pulls.flatMap(({ reviews }) => reviews.map(({ by }) => by)));
  const repository = github.createRepository(name, { collaborators: ["me", ...reviewers] });
  github.importHistory(repository, pulls);
  return repository;
}

/** On a branch that adds `files`. */
async function makeClone(cwd: string, name: string, files: readonly string[]): Promise<string> {
  await mkdir(cwd);
  const git = (...words: string[]): Promise<unknown> => run("git", words, { cwd });
  await git("init", "--initial-branch=main");
  await git("-c", "user.name=me", "-c", "user.email=me@example.org", "commit", "--allow-empty", "--message=Start");
  await git("remote", "add", "origin", `https://github.com/${name}`);
  await git("switch", "--create", "work");
  for (const file of files) {
    await mkdir(dirname(join(cwd, file)), { recursive: true });
    await writeFile(join(cwd, file), "new\n");
  }
  return cwd;
}

async function measure(
  { github, folder }: World,
  words: string[],
  { cache, cwd = folder, env }: { cache: string; cwd?: string; env?: Record<string, string> },
): Promise<Run> {
  const { GHE_HOST, GHE_PROTOCOL } = github.env;
  const access = { GHE_HOST, GHE_PROTOCOL, GITHUB_TOKEN: github.personalToken("me"), PATH: process.env.PATH };
  const running = run(process.execPath, words, {
    cwd,
    env: { ...access, XDG_CACHE_HOME: join(folder, "cache", cache), ...env },
  });
  const time = await waitFor(() => running);
  const points = sum(github.calls.splice(0).map((call) => call.points || 1));
  return { time, points, output: (await running).stdout };
}
