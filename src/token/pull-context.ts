// Builds the engine's `PullContext` from a token: one pull request, its decision log, and the functions that write to
// it.

import { parseConfigFiles } from "../engine/config-in-force.js";
import type { EnsureOptions } from "../engine/ensure-reviewers.js";
import type { PullContext } from "../engine/pull-context.js";
import { fullName } from "../github/client/client.js";
import { patiently } from "../github/client/token-client.js";
import type { CodeownersFile } from "../github/codeowners-file.js";
import type { ConfigFiles } from "../github/config-files.js";
import { readPull } from "../github/pulls/read-pull.js";
import type { Reviewers } from "../github/review-requests.js";
import { readThread, type ThreadComment } from "../github/thread.js";
import { cleanPull } from "../history/clean.js";
import { InputError } from "../history/input-error.js";
import { withNamedPeople } from "../history/people.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Codeowners } from "../policy/codeowners.js";
import { namedPeople } from "../policy/config/team-names.js";
import { ownerLinesOf } from "../policy/requirements.js";
import { type Observations, observe } from "../policy/review-state/activity.js";
import { reviewState } from "../policy/review-state/review-state.js";
import { areFromOldRelease, hasAppComment, type OwnComment, ownComments } from "./comment-header.js";
import { Comments } from "./comments.js";
import { markOwnRequests, recall, runLog } from "./decision-log.js";
import type { TokenFacts } from "./facts.js";
import { type Run, readRequested, tokenEffects } from "./pull-effects.js";
import { decisionsWithoutComments, emptyFirstDecision } from "./unwritten-decisions.js";

export interface TokenPullContext extends PullContext {
  thread: readonly ThreadComment[];
  codeowners?: Codeowners;
  comments: Comments;
  /** Whether the app looks after this pull request. */
  isApps: boolean;
  /** What the review state needs to know of the time before this run. */
  past: Past;
}

export type Past = Pick<EnsureOptions, "installedAt" | "upgradedAt" | "observations">;

export class NoSuchPull extends InputError {}

/** Returns the cleaned pull request, with its config files and CODEOWNERS. Throws `NoSuchPull` if it does not exist. */
export async function readPullAsSeen(
  facts: TokenFacts,
  number: number,
): Promise<{ pull: PullSnapshot; configFiles: ConfigFiles; codeownersFile?: CodeownersFile }> {
  const { client, repository, reporter } = facts.session;
  const { seesTeams } = await facts.directory();
  const teams = repository.isOrganisation && seesTeams;
  const reading = await patiently(() => readPull(client, repository, number, { teams }), reporter.onLimit);
  if (!reading) throw new NoSuchPull(`${fullName(repository)} has no pull request #${number}.`);
  if (reading === "moved") throw new InputError(`${fullName(repository)} has just been moved. Run it again.`);
  const { config } = parseConfigFiles(reading.configFiles);
  const pull = cleanPull(withNamedPeople(reading.snapshot, config ? namedPeople(config) : []));
  if (!seesTeams) {
    // A requested team counts as a reviewer. GraphQL hides it from a token that cannot read teams, but REST names it.
    const read = (): Promise<Reviewers> => readRequested(facts.session, number);
    pull.requestedTeams = [...(await patiently(read, reporter.onLimit)).teams];
    pull.codeOwnerRequests.teams = pull.requestedTeams;
  }
  facts.update(pull);
  return { pull, configFiles: reading.configFiles, codeownersFile: reading.codeowners };
}

/** Reads the pull request and its comments afresh, and returns its context. `given` has what the run's event said. */
export async function lookAtPull(facts: TokenFacts, number: number, run: Run, given: Past): Promise<TokenPullContext> {
  const { session, clock } = facts;
  const { client, repository, viewer } = session;
  const notes = await facts.notes();
  const noted = notes.pulls.get(number);
  // The comments are read after the pull request, because an overlapping run requests reviewers before it comments.
  const { pull, configFiles, codeownersFile } = await readPullAsSeen(facts, number);
  const [thread, codeowners] = await Promise.all([
    readThread(client, { ...repository, number }),
    facts.codeowners(codeownersFile),
  ]);
  const inForce = parseConfigFiles(configFiles);
  const { config } = inForce;
  const provider = facts.provider(codeowners, config);
  const own = ownComments(thread, viewer);
  if (areFromOldRelease(own)) notes.upgradedAt ??= clock();

  const written = [...(noted?.decisions ?? []), ...own.flatMap(({ decisions }) => decisions)];
  const recorded = recall(pull, written, run.decisions);
  markOwnRequests(pull, viewer.login, recorded);
  const { installedAt } = given;
  if (config?.comment === false) {
    const commandTimes = thread.flatMap(({ at, hasOwnReaction }) => (hasOwnReaction ? at : []));
    written.push(...decisionsWithoutComments(pull, recorded, { viewer: viewer.login, installedAt, commandTimes }));
  }
  const decisions = recall(pull, written, run.decisions).filter(({ completed }) => completed);
  const observations = {
    ...noted?.observations,
    ...given.observations,
    head: headAmong(pull, given.observations, own, noted?.observations),
    handledUpTo: decisions.at(-1)?.madeAt ?? 0,
  };
  const past = { installedAt, upgradedAt: notes.upgradedAt, observations };
  const plain = {
    ...past,
    pull,
    config,
    decisions,
    now: clock(),
    people: { directory: { teams: [] } },
  };
  // The command `assign` passes 0 for `installedAt`, so it can have acted here without a record only if comments are
  // off.
  const wasFollowed = installedAt > 0 || config?.comment === false;
  if (wasFollowed && reviewState(plain).state.search?.kind === "fill") {
    const ownerLines = ownerLinesOf(codeowners, pull.files);
    written.push(...emptyFirstDecision({ ...plain, people: await provider.people(pull), ownerLines }));
  }

  // The engine replaces `pull` as it goes, so the comments and the effects must share this one object.
  const context = {
    ...inForce,
    ...{ client, repository, clock, pull, thread, codeowners, past },
    isApps: hasAppComment(thread),
    facts: provider,
    log: runLog(run, recall(pull, written, run.decisions), facts, provider),
  } as Omit<TokenPullContext, "comments" | "effects"> as TokenPullContext;
  const head = observe(pull, false, observations).head!;
  context.comments = new Comments(session, context, own, { isDry: run.isDry, head });
  context.effects = tokenEffects(session, context, run, context.comments);
  return context;
}

/**
 * Returns the best record of when the head commit was pushed. Failing that, it returns the record of an earlier head,
 * which still shows that there has been a push since.
 */
function headAmong(
  pull: PullSnapshot,
  event: Observations | undefined,
  comments: readonly OwnComment[],
  noted: Observations | undefined,
): Observations["head"] {
  // `observe` skips a commit from "Update branch", which is not new work, and gives the commit before it.
  const { sha } = observe(pull, false).head!;
  const earlier = [...comments, noted].flatMap((source) => source?.head ?? []);
  return [event?.head, ...earlier].find((head) => head?.sha === sha) ?? earlier.at(-1);
}
