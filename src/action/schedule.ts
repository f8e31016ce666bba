// A scheduled run is the Action's sweep. It works out each open pull request's review state from the cache, and reads
// from GitHub only those that have something due or have changed since the last sweep.

import { parseConfigFiles } from "../engine/config-in-force.js";
import { patiently } from "../github/client/token-client.js";
import { readConfigFiles } from "../github/config-files.js";
import { InputError } from "../history/input-error.js";
import type { PullSnapshot } from "../history/snapshot.js";
import { DAY, type Time } from "../history/time.js";
import type { Config } from "../policy/config/schema.js";
import { nextActions, priorityOf } from "../policy/review-state/next-actions.js";
import { ABANDONED_AFTER, reviewState } from "../policy/review-state/review-state.js";
import type { LeftAlone } from "../policy/review-state/types.js";
import type { TokenFacts } from "../token/facts.js";
import { notedInput, signatureOf } from "../token/noted-state.js";
import { versionOf } from "../token/notes.js";
import { reviewersOf } from "../token/partial-access.js";
import { NoSuchPull } from "../token/pull-context.js";
import { BrokenConfig } from "../token/run-on-pull.js";
import { emptyFirstDecision } from "../token/unwritten-decisions.js";
import { noticeUpgrade } from "./installed-at.js";
import type { JobReport } from "./job-report.js";

/** A sweep spends at most this share of the remaining quota on open pull requests, to leave some for new ones. */
const SHARE_FOR_OPEN_PULLS = 0.3;
const POINTS_TO_LOOK_AT_A_PULL = 3;
const MAX_FAILURES = 3;
/**
 * The reasons to read a pull request. If the quota is too small for all, those with the lowest number here go first.
 */
const NEED = { due: 0, retry: 1, changed: 2 };

interface Wanted {
  number: number;
  need: number;
  priority: number;
}

/** Calls `runOn` for each open pull request that needs a look, as far as the quota allows. */
export async function sweep(
  facts: TokenFacts,
  installedAt: Time,
  runOn: (number: number) => Promise<void>,
  report: JobReport,
): Promise<void> {
  const { client, repository, reporter, quota } = facts.session;
  const files = await patiently(() => readConfigFiles(client, repository), reporter.onLimit);
  const { config, problems } = parseConfigFiles(files ?? {});
  const [{ recent }, notes, directory] = await Promise.all([facts.history(config), facts.notes(), facts.directory()]);
  if (!config) throw new BrokenConfig(problems);
  if (notes.pulls.size === 0 && notes.upgradedAt === undefined) await noticeUpgrade(facts);
  for (const number of notes.pulls.keys()) {
    // Notes are kept for a day after a pull request closes, since its extra requests still count against the daily cap.
    const pull = recent.get(number);
    if (!pull || (pull.closedAt ?? Infinity) < facts.clock() - DAY) notes.pulls.delete(number);
  }
  const open = [...recent.values()].filter(({ closedAt }) => closedAt === undefined);
  const wanted: Wanted[] = [];
  for (const pull of open) wanted.push(...(await wantedOf(facts, pull, config, installedAt)));
  const reviewers = new Set(open.flatMap(reviewersOf));
  notes.withoutAccess = [...reviewers].filter((login) => (directory.access?.get(login) ?? "read") === "read");

  const affordable = wanted
    .sort((first, second) => first.need - second.need || first.priority - second.priority)
    .slice(0, (SHARE_FOR_OPEN_PULLS * quota.remaining) / POINTS_TO_LOOK_AT_A_PULL)
    // Reviewers may reach their limits during the sweep, so the most important pull requests pick first.
    .sort((first, second) => first.priority - second.priority || second.number - first.number);
  let failures = 0;
  for (const { number } of affordable) {
    await runOn(number).catch((error) => {
      // The cache never learns that a pull request was deleted.
      if (error instanceof NoSuchPull) return;
      // If GitHub fails on one pull request, the sweep goes on to the others. It stops at the third failure.
      if (!(error instanceof InputError) || ++failures === MAX_FAILURES) throw error;
      report.fail(error.message);
    });
  }
  const left = wanted.length - affordable.length;
  report.say(
    `Looked at ${affordable.length} of ${open.length} recent open pull requests. ` +
      (left > 0 ? `For lack of quota, ${left} more wait for the next run.` : "The others need nothing."),
  );
}

/** Returns one entry if the pull request must be read from GitHub, and otherwise an empty list. */
async function wantedOf(facts: TokenFacts, pull: PullSnapshot, config: Config, installedAt: Time): Promise<Wanted[]> {
  const [{ pulls }, { partial }] = await Promise.all([facts.notes(), facts.directory()]);
  const noted = pulls.get(pull.number);
  const isCurrent = noted?.version === versionOf(pull);
  if (isCurrent && noted.isApps) return [];
  const input = await notedInput(facts, pull, config, installedAt);
  const plain = reviewState(input);
  pulls.set(pull.number, { decisions: [], ...noted, observations: plain.observations });
  const { leftAlone } = plain.state;
  if (leftAlone && (isCurrent || !mayBeFollowed(leftAlone, pull, facts))) return [];

  await partial?.check(reviewersOf(pull));
  const { state } = reviewState({ ...input, decisions: [...emptyFirstDecision(input), ...input.decisions] });
  const as = (need: number): Wanted[] => [{ number: pull.number, need, priority: priorityOf(state) }];
  const hasActions = nextActions(state, input.now).length > 0;
  if (!isCurrent || !noted.reading) return as(hasActions ? NEED.due : NEED.changed);
  if (!hasActions) return [];
  if (noted.attempt?.signature !== signatureOf(state, config, input.now)) return as(NEED.due);
  // The last attempt found nobody. It is repeated once a day, since somebody may have gained access.
  return noted.attempt.at < input.now - DAY ? as(NEED.retry) : [];
}

/**
 * Tells whether the bot might follow this pull request after all, although its cached snapshot says to leave it alone.
 */
function mayBeFollowed({ kind }: LeftAlone, { requests, updatedAt }: PullSnapshot, facts: TokenFacts): boolean {
  // A command may have brought the bot in, and only the comment's header would show that.
  if (kind === "before-installation") return requests.some(({ by }) => by === facts.session.viewer.login);
  // A snapshot leaves out requests for teams, and such a request wakes a pull request.
  return (kind === "abandoned" || kind === "dormant") && updatedAt > facts.clock() - ABANDONED_AFTER;
}
