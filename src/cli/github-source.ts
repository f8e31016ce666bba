// A repository on GitHub as a command's source: finding it, and reading its history and settings with a token.

import { linguistMarksIn, parseConfigFiles } from "../engine/config-in-force.js";
import { listProblems } from "../engine/messages/config-check.js";
import { fullName, type RepositoryName } from "../github/client/client.js";
import { patiently } from "../github/client/token-client.js";
import { type ConfigFiles, readConfigFiles } from "../github/config-files.js";
import { findDefaultCodeowners } from "../github/default-codeowners.js";
import { HISTORY_SPAN } from "../github/pulls/read-history.js";
import { listTeams, type OrganisationTeam } from "../github/teams.js";
import { InputError } from "../history/input-error.js";
import { withNamedPeople } from "../history/people.js";
import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import { namedPeople, reviewingTeams } from "../policy/config/team-names.js";
import { notesOnTeams } from "../token/blind-spots.js";
import { configuredHost, connect, PUBLIC_HOST } from "../token/connect.js";
import { type TeamsReader, TokenFacts } from "../token/facts.js";
import { readHistory } from "../token/history.js";
import { listActiveRepositories } from "../token/owner.js";
import { openSession, type Reporter, type Session } from "../token/session.js";
import { followRenames, toHistory } from "../token/to-history.js";
import { Clone } from "./clone.js";
import { printable } from "./printable.js";
import { progressBar } from "./progress.js";
import { type GivenSettings, type HistorySource, repositoryNamed } from "./source.js";

export const FINAL_FILES: string = "GitHub's API gives a pull request's final files, not those at opening.";

export const NAME_IT: string = "name the repository as OWNER/REPO";

const PROGRESS_STEPS = 1_000;

/** Opens the repository that `typed` names. Without `typed`, it opens the one that this clone's pull requests go to. */
export async function openRepository(typed: string | undefined, clone?: Clone): Promise<Session> {
  const reporter = terminalReporter();
  if (typed !== undefined) {
    const name = repositoryNamed(typed);
    if (!name) throw new InputError(`${typed} is not a repository. Write it as OWNER/REPO.`);
    return openSession(await connect(process.env), name, reporter);
  }
  const { remotes } = clone ?? (await Clone.around(".", NAME_IT));
  const host = configuredHost(process.env) ?? PUBLIC_HOST;
  const remote = remotes.find((each) => each.host === host) ?? remotes[0];
  if (!remote) {
    throw new InputError(
      "This clone has no remote on GitHub. Add one with `git remote add origin URL`, or name the repository as OWNER/REPO.",
    );
  }
  const connection = await connect(process.env, remote.host);
  const session = await openSession(connection, remote, reporter);
  return session.upstream && !remote.isChosen ? openSession(connection, session.upstream, reporter) : session;
}

interface ActiveRepositories {
  /** `open` prints a line of progress, such as "acme/api (2 of 7)", and opens the repository. */
  repositories: { name: string; open(): Promise<Session> }[];
  /** Reads the owner's teams once for all the repositories. After a failure, the next call tries again. */
  teams: TeamsReader;
  tokenName: string;
}

/** Lists the repositories of an organisation or user that are not archived, and have been active since `since`. */
export async function activeRepositoriesOf(owner: string, since: Time): Promise<ActiveRepositories> {
  const reporter = terminalReporter();
  const connection = await connect(process.env).catch(({ message }: Error) => {
    throw new InputError(`There is no file ${owner}, so it is taken for an organisation. ${message}`);
  });
  const active = await listActiveRepositories(connection, reporter, owner, since);
  let teamsRead: Promise<OrganisationTeam[]> | undefined;
  return {
    repositories: active.map((repository, position) => ({
      name: fullName(repository),
      open() {
        console.error(printable(`${fullName(repository)} (${position + 1} of ${active.length})`));
        return openSession(connection, repository, reporter);
      },
    })),
    teams() {
      teamsRead = teamsRead?.catch(() => listTeams(connection.client, owner)) ?? listTeams(connection.client, owner);
      return teamsRead;
    },
    tokenName: connection.tokenName,
  };
}

function terminalReporter(): Reporter {
  let bar: ReturnType<typeof progressBar> | undefined;
  const print = (line: string): void => console.error(`${bar ? "\n" : ""}${printable(line)}`);
  return {
    note: (text) => print(`Note: ${text}`),
    onLimit: (limit) => print(`${limit.message}. Waiting; you can also stop now and resume later.`),
    progress(share, pulls) {
      if (!bar && share < 1) {
        const format = "Reading GitHub {bar} {percentage}%, {pulls} pull requests{left}";
        bar = progressBar(format, { noTTYOutput: true, notTTYSchedule: 10_000, clearOnComplete: true });
        bar.start(PROGRESS_STEPS, share * PROGRESS_STEPS, { pulls });
      }
      if (share < 1) return bar?.update(share * PROGRESS_STEPS, { pulls });
      bar?.stop();
      bar = undefined;
    },
  };
}

/** Returns the pull requests opened since `from`, uncleaned and oldest first. */
export async function readPulls(
  session: Session,
  from: Time,
  ids?: ReadonlyMap<Login, number>,
): Promise<PullRequest[]> {
  const { snapshots } = await readHistory(session, from, "whole");
  followRenames(snapshots, ids);
  return toHistory(snapshots).filter(({ createdAt }) => createdAt >= from);
}

/**
 * Reads a repository's history, with today's config, CODEOWNERS and teams. It leaves out who has access today, since
 * that says nothing about who could review in the past.
 */
export async function readGitHubSource(
  session: Session,
  given: GivenSettings,
  { from, teams: readTeams }: { from?: Time; teams?: TeamsReader },
): Promise<HistorySource> {
  const facts = new TokenFacts(session, { budget: "whole", teams: readTeams });
  const [{ config, codeowners }, directory] = await Promise.all([
    readRepositorySettings(facts, given),
    facts.directory(),
  ]);
  const named = namedPeople(config);
  const pulls = (await readPulls(session, from ?? Date.now() - HISTORY_SPAN, directory.ids)).map((pull) =>
    withNamedPeople(pull, named),
  );
  const files = [...new Set(pulls.flatMap((pull) => pull.files))];
  const { owner, teams } = directory;
  const notes = [FINAL_FILES, ...notesOnTeams({ config, codeowners, files }, directory)];
  if (teams.length > 0 && reviewingTeams(config).length > 0) {
    notes.push("The config takes reviewers from teams, and GitHub gives only today's members of those.");
  }
  const emails = await facts.ownersByEmail(codeowners, files);
  const settings = { ...given, config, codeowners, directory: { owner, teams, emails } };
  return { name: fullName(session.repository), pulls, settings, notes };
}

/** Returns the config and CODEOWNERS: those that the options gave, or else those on the default branch. */
export async function readRepositorySettings(
  facts: TokenFacts,
  given: GivenSettings,
): Promise<Pick<HistorySource["settings"], "config" | "codeowners">> {
  const { client, repository, reporter } = facts.session;
  const read = <Result>(call: () => Promise<Result>): Promise<Result> => patiently(call, reporter.onLimit);
  const [config, codeowners] = await Promise.all([
    read(() => readConfigFiles(client, repository)).then((files) => configIn(repository, files ?? {}, given.config)),
    given.codeowners ?? read(() => findDefaultCodeowners(client, repository)).then((file) => facts.codeowners(file)),
  ]);
  return { config, codeowners };
}

/**
 * Returns the config in `files`, with `mode: request`, since a command should answer even where the bot is switched
 * off. A `given` config replaces the repository's, but `.gitattributes` still applies. Throws if the config is broken.
 */
export function configIn(repository: RepositoryName, files: ConfigFiles, given?: Config): Config {
  if (given) return { ...given, linguist: linguistMarksIn(files) };
  const { config, problems } = parseConfigFiles(files);
  if (config) return { ...config, mode: "request" };
  throw new InputError(
    `The config of ${fullName(repository)} is broken. Fix it, or give another with --config.\n${listProblems(problems)}`,
  );
}
