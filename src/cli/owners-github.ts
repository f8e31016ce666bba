// Gathers the facts for `owners` from GitHub: from one repository, or from all that an organisation or user has.

import { orElse } from "../github/client/optional.js";
import { patiently } from "../github/client/token-client.js";
import { findLoginsByEmail } from "../github/people.js";
import { listTeams, type OrganisationTeam } from "../github/teams.js";
import { listFiles } from "../github/tree.js";
import { InputError } from "../history/input-error.js";
import { withNamedPeople } from "../history/people.js";
import { type Time, YEAR } from "../history/time.js";
import { ownerEmailsIn } from "../owners/survey.js";
import { namedPeople } from "../policy/config/team-names.js";
import { connect } from "../token/connect.js";
import { type TeamsReader, TokenFacts } from "../token/facts.js";
import { listActiveRepositories } from "../token/owner.js";
import { fullName, openSession, type Session } from "../token/session.js";
import { openRepository, readPulls, readSettings, terminalReporter } from "./github-source.js";
import type { NamedFacts } from "./owners-run.js";
import { printable } from "./printable.js";
import type { GivenSettings } from "./source.js";

/** Without `typed`, this clone's repository. */
export async function readRepository(typed: string | undefined, given: GivenSettings, to?: Time): Promise<NamedFacts> {
  return readFacts(await openRepository(typed), given, to);
}

/** Each active repository in turn, or the reason why it could not be read. */
export async function* readOwner(
  owner: string,
  given: GivenSettings,
  to?: Time,
): AsyncGenerator<NamedFacts | { name: string; problem: string }> {
  const reporter = terminalReporter();
  const connection = await connect(process.env).catch(({ message }: Error) => {
    throw new InputError(`There is no file ${owner}, so it is taken for an organisation. ${message}`);
  });
  const repositories = await listActiveRepositories(connection, reporter, owner, (to ?? Date.now()) - YEAR);
  let teamsRead: Promise<OrganisationTeam[]> | undefined;
  const teams: TeamsReader = () => {
    teamsRead = teamsRead?.catch(() => listTeams(connection.client, owner)) ?? listTeams(connection.client, owner);
    return teamsRead;
  };
  for (const [position, repository] of repositories.entries()) {
    const name = fullName(repository);
    console.error(printable(`${name} (${position + 1} of ${repositories.length})`));
    yield await openSession(connection, repository, reporter)
      .then((session) => readFacts(session, given, to, teams))
      .catch((error) => (error instanceof InputError ? { name, problem: error.message } : Promise.reject(error)));
  }
}

async function readFacts(session: Session, given: GivenSettings, to?: Time, teams?: TeamsReader): Promise<NamedFacts> {
  const { client, repository, reporter } = session;
  const at = Math.min(to ?? Infinity, Date.now());
  const token = new TokenFacts(session, { budget: "whole", teams });
  const [{ config, codeowners }, seen, files] = await Promise.all([
    readSettings(token, given),
    token.directory(),
    patiently(() => listFiles(client, repository, repository.defaultBranch), reporter.onLimit),
  ]);
  const named = namedPeople(config);
  const pulls = (await readPulls(session, at - YEAR, seen.ids)).map((pull) => withNamedPeople(pull, named));
  const directory = {
    owner: seen.owner,
    teams: seen.teams,
    // Someone whom a partial list lacks may well have access, and must not be said to have left.
    access: seen.partial ? undefined : seen.access,
    // GitHub shows no teams at all to someone outside the organisation.
    hasAllTeams: !repository.isOrganisation || (!seen.partial && seen.teams.length > 0),
    emails: await orElse(findLoginsByEmail(client, ownerEmailsIn(codeowners)), new Map()),
  };
  const notes =
    to === undefined ? [] : ["CODEOWNERS, the files, the teams and access are today's, whatever --to says."];
  return { name: fullName(repository), facts: { at, pulls, config, codeowners, directory, files }, notes };
}
