// The Action leaves alone what was opened before it was installed, and an upgrade wakes nothing that was idle. This
// file finds out when those two things happened.

import { orElse } from "../github/client/optional.js";
import { patiently } from "../github/client/token-client.js";
import { readFileVersions } from "../github/file-versions.js";
import { readThread } from "../github/thread.js";
import { DAY, type Time } from "../history/time.js";
import { DORMANT_AFTER } from "../policy/review-state/review-state.js";
import { areFromOldRelease, ownComments } from "../token/comment-header.js";
import type { TokenFacts } from "../token/facts.js";
import type { Session } from "../token/session.js";

/** Where the README puts the workflow for events. The schedule's own file may have come later. */
const USUAL_PATH = ".github/workflows/reviewgraph.yml";
/** A workflow that an organisation requires is in another repository, and has no history here. */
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

/** Returns Infinity if the file is not there, or GitHub cannot give its history. */
async function arrivalOf({ client, repository, reporter }: Session, path: string): Promise<Time> {
  const versions = await orElse(
    patiently(() => readFileVersions(client, repository, path), reporter.onLimit),
    [],
  );
  // The Action's step may have been added to an older file, or have taken the place of another bot's.
  const namesAction = (text: string): boolean => /reviewgraph/i.test(text);
  const isNamed = namesAction(versions[0]?.text ?? "");
  const lastWithout = versions.findIndex(({ text }) => text === undefined || (isNamed && !namesAction(text)));
  const arrival = (lastWithout < 0 ? versions : versions.slice(0, lastWithout)).at(-1);
  // GitHub's times resolve seconds, and a pull request from the same second counts as later.
  return arrival ? arrival.at - 1 : Infinity;
}

/** With no cache to tell, a sweep counts as the upgrade if an old release was still commenting two weeks ago. */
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
