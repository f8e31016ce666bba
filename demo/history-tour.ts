import { basename } from "node:path";
import { changeTimes, pullAsOf } from "../src/history/as-of.js";
import { readHistoryFile } from "../src/history/history-file.js";
import { InputError } from "../src/history/input-error.js";
import { GHOST } from "../src/history/people.js";
import { type Time, YEAR } from "../src/history/time.js";
import type { Login, PullRequest } from "../src/history/types.js";
import { saveTuning } from "../src/store/models.js";
import { foldWeightsPath, trainingHistoryOf } from "../src/training/blend/training-histories.js";
import { readWeightsFile } from "../src/training/blend/weights-file.js";
import type { RepositoryHandle } from "../stand-in/index.js";
import { heading } from "./print.js";
import type { Rig } from "./rig.js";

export interface Replay {
  name: string;
  past: PullRequest[];
  latest: PullRequest[];
  /** Just before the first of the latest opened. */
  installAt: Time;
}

interface Step {
  at: Time;
  act(): unknown;
}

const REPLAYED = 50;

export async function readReplay(path: string): Promise<Replay> {
  const read = await readHistoryFile(path);
  if (read.length === 0) throw new InputError(`${path} holds no pull requests.`);
  // Without close times every old pull request would still count as someone's load.
  const hasCloseTimes = read.some((pull) => pull.closedAt !== undefined);
  const pulls = hasCloseTimes ? read : read.map((pull) => ({ ...pull, closedAt: changeTimes(pull).at(-1)! + 1_000 }));
  const latest = pulls.slice(-Math.min(REPLAYED, Math.ceil(pulls.length / 2)));
  const name =
    basename(path)
      .replace(/\..*/, "")
      .replace(/[^\w-]/g, "-") || "history";
  return { name, past: pulls.slice(0, -latest.length), latest, installAt: latest[0]!.createdAt - 1_000 };
}

/** Backfills the past through the API, then sends the latest pull requests, and all else that happened, as webhooks. */
export async function tourHistory(rig: Rig, replay: Replay): Promise<void> {
  const { past, latest, installAt } = replay;
  heading(`Real history: ${replay.name}`);
  const repository = await install(rig, replay);
  await useUnseenWeights(rig, repository, replay);

  heading(`The last ${latest.length} pull requests, as webhooks`);
  console.log(`${"".padEnd(10)}${"requested".padEnd(30)}really reviewed`);
  const hits: boolean[] = [];
  const opening = (pull: PullRequest): Step => ({
    at: pull.createdAt,
    async act() {
      const requested = await openAndWait(rig, repository, pull);
      const reviewers = reviewersOf([pull]);
      const hit = reviewers.some((login) => requested.includes(login));
      if (reviewers.length > 0) hits.push(hit);
      const [asked, actual] = [requested, reviewers].map((people) => people.join(", ") || "nobody");
      console.log(`${hit ? "✓" : " "} ${`#${pull.number}`.padEnd(8)}${asked!.padEnd(29)} ${actual}`);
    },
  });
  const laterSteps = [...past, ...latest].flatMap((pull) => stepsAfterOpening(repository, pull));
  const steps = [
    ...latest.map(opening),
    ...laterSteps.filter(({ at }) => at >= installAt && at < latest.at(-1)!.createdAt),
  ];
  for (const { at, act } of steps.sort((first, second) => first.at - second.at)) {
    rig.clock.now = at;
    await act();
  }
  const count = hits.filter(Boolean).length;
  const rate = hits.length > 0 ? ` (${Math.round((100 * count) / hits.length)}%)` : "";
  heading(`Hit rate: someone requested really reviewed ${count} of ${hits.length} reviewed pull requests${rate}`);
}

async function install(rig: Rig, { name, past, latest, installAt }: Replay): Promise<RepositoryHandle> {
  const { github } = rig;
  const lastYear = past
    .map((pull) => pullAsOf(pull, installAt))
    .filter((pull) => changeTimes(pull).at(-1)! >= installAt - YEAR);
  const collaborators = reviewersOf(lastYear);
  github.createOrganization("demo-org", { members: collaborators });
  const repository = github.createRepository(`demo-org/${name}`, { private: true, collaborators });
  const imported = new Set(lastYear.map(({ number }) => number));
  // Older ones that are still open may be reviewed during the replay.
  const stillOpen = past.filter((pull) => !imported.has(pull.number) && changeTimes(pull).at(-1)! >= installAt);
  github.importHistory(repository, [...stillOpen.map((pull) => pullAsOf(pull, installAt)), ...lastYear]);
  github.install("demo-org");
  await rig.settled();
  const points = github.calls.reduce((sum, call) => sum + call.points, 0);
  console.log(
    `Backfilled ${lastYear.length} pull requests from the year before #${latest[0]!.number}, for ${points} GraphQL points.`,
  );
  console.log(
    `The file does not say who had write access, so the ${collaborators.length} people who reviewed in that year have it.`,
  );
  return repository;
}

/** A hit rate means nothing on a repository that the weights were trained on. */
async function useUnseenWeights(rig: Rig, repository: RepositoryHandle, { name, past }: Replay): Promise<void> {
  const history = trainingHistoryOf(past);
  if (!history) return;
  const model = await readWeightsFile(foldWeightsPath(history.fold));
  await saveTuning(rig.app.services.database.sql, repository.id, { ranker: "blend", model, at: rig.clock.now + 1 });
  console.log(`The shipped weights were trained on ${name}, so this run uses weights that never saw it.`);
}

async function openAndWait(rig: Rig, repository: RepositoryHandle, pull: PullRequest): Promise<string[]> {
  const { number, title, labels, files } = pull;
  const committers = new Set(pullAsOf(pull, pull.createdAt).commits.map(({ by }) => by));
  committers.delete(pull.author);
  const author = pull.author === GHOST ? "deleted-user" : pull.author;
  // The reviews that came before must be stored before this one is ranked.
  await rig.settled();
  const opened = repository.openPull({ number, title, labels, author, files, coAuthors: [...committers] });
  await rig.settled();
  return opened.requested;
}

function stepsAfterOpening(repository: RepositoryHandle, pull: PullRequest): Step[] {
  const { number, createdAt, closedAt } = pull;
  const steps: Step[] = [
    ...pull.reviews.map(({ by, at, state }) => ({
      at,
      act: () => repository.pull(number).review(by, state === undefined || state === "dismissed" ? "commented" : state),
    })),
    ...pull.comments.map(({ by, at }) => ({ at, act: () => repository.pull(number).comment(by, "A comment.") })),
  ];
  if (closedAt !== undefined)
    steps.push({ at: closedAt, act: () => repository.pull(number)[pull.merged ? "merge" : "close"]() });
  return steps.map((step) => ({ ...step, at: Math.max(step.at, createdAt) }));
}

function reviewersOf(pulls: readonly PullRequest[]): Login[] {
  return [...new Set(pulls.flatMap((pull) => pull.reviews.map(({ by }) => by)))];
}
