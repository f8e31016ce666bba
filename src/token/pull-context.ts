// What the engine acts through when there is only a token: one pull request, its log, and the writes to it.

import { parseConfigFiles } from "../engine/config-in-force.js";
import type { PullContext } from "../engine/pull-context.js";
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
import { ownComments } from "./comment-header.js";
import { recall, runLog } from "./decision-log.js";
import type { TokenFacts } from "./facts.js";
import { type Run, readRequested, tokenEffects } from "./pull-effects.js";
import { fullName } from "./session.js";

export interface TokenPullContext extends PullContext {
  thread: readonly ThreadComment[];
  codeowners?: Codeowners;
}

export class NoSuchPull extends InputError {}

/** The pull request, cleaned, with the files that govern it. */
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
    // A requested team holds a place. GraphQL hides it from such a token, but REST names it.
    const read = (): Promise<Reviewers> => readRequested(facts.session, number);
    pull.requestedTeams = [...(await patiently(read, reporter.onLimit)).teams];
    pull.codeOwnerRequests.teams = pull.requestedTeams;
  }
  facts.update(pull);
  return { pull, configFiles: reading.configFiles, codeownersFile: reading.codeowners };
}

export async function readPullContext(facts: TokenFacts, number: number, run: Run): Promise<TokenPullContext> {
  const { session, clock } = facts;
  const { client, repository } = session;
  const address = { ...repository, number };
  // The thread is read last, since a run that overlaps this one comments last.
  const { pull, configFiles, codeownersFile } = await readPullAsSeen(facts, number);
  const [thread, codeowners] = await Promise.all([readThread(client, address), facts.codeowners(codeownersFile)]);
  const inForce = parseConfigFiles(configFiles);
  const provider = facts.provider(codeowners, inForce.config);
  const comments = ownComments(thread, session.viewer);
  const decisions = recall(pull, { ...session, thread, comments, run, isQuiet: inForce.config?.comment === false });
  const context = {
    ...inForce,
    ...{ client, repository, clock, pull, thread, codeowners },
    facts: provider,
    log: runLog(run, decisions, provider, async () => (await facts.directory()).ids),
  };
  // One object, since the engine replaces its `pull` as it goes.
  return Object.assign(context, { effects: tokenEffects({ session, context, address, run, comments }) });
}
