// Finds out when the Action was installed, and when it was upgraded. It leaves alone the pull requests that were opened
// before the installation, and those that were idle at the upgrade.

import { orElse } from "../github/client/optional.js";
import { patiently } from "../github/client/token-client.js";
import { readFileVersions } from "../github/file-versions.js";
import { readThread } from "../github/thread.js";
import { DAY, type Time } from "../history/time.js";
import { DORMANT_AFTER } from "../policy/review-state/review-state.js";
import { areFromOldRelease, ownComments } from "../token/comment-header.js";
import type { TokenFacts } from "../token/facts.js";
import type { Session } from "../token/session.js";

/** The path that the README gives to the main workflow. It is checked too, since the schedule's file may be newer. */
const USUAL_PATH = ".github/workflows/reviewgraph.yml";
/**
 * If the workflow's file is not in this repository, the Action counts as installed this long before its first run. That
 * happens when an organisation requires the workflow, and keeps it in another repository.
 */
const MARGIN_WITHOUT_FILE = 2 * DAY;
const MAX_THREADS_READ = 3;

/**
 * Returns when the workflow arrived on the default branch. A file's history is slow to read in a large repository, so
 * only a sweep reads it again once the notes have the answer.
 */
export async function readInstalledAt(facts: TokenFacts, isSweep: boolean): Promise<Time> {
  const notes = await facts.notes();
  if (isSweep || notes.installedAt === undefined) {
    // The variable reads like `acme/api/.github/workflows/review.yml@refs/heads/main`.
    const ownPath = /\.github\/workflows\/[^@]+/.exec(process.env.GITHUB_WORKFLOW_REF ?? "")?.[0] ?? USUAL_PATH;
    const arrivals = await Promise.all(
      [...new Set([ownPath, USUAL_PATH])].map((path) => arrivalOf(facts.session, path)),
    );
    if (Math.min(...arrivals) < Infinity) notes.installedAt = Math.min(...arrivals);
  }
  return notes.installedAt ?? notes.firstRunAt - MARGIN_WITHOUT_FILE;
}

/**
 * Returns when the file at `path` began to run the Action, or Infinity if it is missing or its history cannot be read.
 */
async function arrivalOf({ client, repository, reporter }: Session, path: string): Promise<Time> {
  const versions = await orElse(
    patiently(() => readFileVersions(client, repository, path), reporter.onLimit),
    [],
  );
  // The file can be older than the Action's step in it, so this finds the first version that names Reviewgraph.
  const namesAction = (text: string): boolean => /reviewgraph/i.test(text);
  const isNamed = namesAction(versions[0]?.text ?? "");
  const lastWithout = versions.findIndex(({ text }) => text === undefined || (isNamed && !namesAction(text)));
  const arrival = (lastWithout < 0 ? versions : versions.slice(0, lastWithout)).at(-1);
  // GitHub's times are whole seconds. Subtracting 1 ms makes a pull request from the same second count as later.
  return arrival ? arrival.at - 1 : Infinity;
}

/**
 * Detects an upgrade when there is no cache. It reads the bot's latest comment that is over two weeks old, and if an
 * old release wrote that, it records the present time as the upgrade.
 */
export async function noticeUpgrade(facts: TokenFacts): Promise<void> {
  const { client, repository, viewer, reporter } = facts.session;
  const [{ snapshots }, notes] = await Promise.all([facts.history(), facts.notes()]);
  const commented = snapshots
    .flatMap(({ number, comments }) => {
      const at = comments.find(({ by }) => by === viewer.login)?.at ?? Infinity;
      return at < facts.clock() - DORMANT_AFTER ? [{ number, at }] : [];
    })
    .sort((first, second) => second.at - first.at);
  for (const { number } of commented.slice(0, MAX_THREADS_READ)) {
    const thread = await patiently(() => readThread(client, { ...repository, number }), reporter.onLimit);
    const own = ownComments(thread, viewer);
    if (areFromOldRelease(own)) notes.upgradedAt ??= facts.clock();
    if (own.length > 0) return;
  }
}
