// Gathers the facts for `owners` from GitHub: from one repository, or from all that an organisation or user has.

import { fullName } from "../../../github/client/client.js";
import { orElse } from "../../../github/client/optional.js";
import { patiently } from "../../../github/client/token-client.js";
import { findLoginsByEmail } from "../../../github/people.js";
import { listFiles } from "../../../github/tree.js";
import { InputError } from "../../../history/input-error.js";
import { withNamedPeople } from "../../../history/people.js";
import { type Time, YEAR } from "../../../history/time.js";
import type { OwnersFacts } from "../../../owners/survey.js";
import { ownerEmailsIn } from "../../../owners/survey.js";
import { namedPeople } from "../../../policy/config/team-names.js";
import { type TeamsReader, TokenFacts } from "../../../token/facts.js";
import type { Session } from "../../../token/session.js";
import { activeRepositoriesOf, openRepository, readPulls, readRepositorySettings } from "../../github-source.js";
import type { GivenSettings } from "../../source.js";

export interface NamedFacts {
  /** OWNER/REPO, or the history file's name. */
  name: string;
  facts: OwnersFacts;
  notes: string[];
}

/** Reads the repository that `typed` names or, without it, this clone's repository. */
export async function readRepository(typed: string | undefined, given: GivenSettings, to?: Time): Promise<NamedFacts> {
  return readFacts(await openRepository(typed), given, to);
}

/** Yields the facts of each active repository in turn, or the reason why it could not be read. */
export async function* readOwner(
  owner: string,
  given: GivenSettings,
  to?: Time,
): AsyncGenerator<NamedFacts | { name: string; problem: string }> {
  const { repositories, teams } = await activeRepositoriesOf(owner, (to ?? Date.now()) - YEAR);
  for (const { name, open } of repositories) {
    yield await open()
      .then((session) => readFacts(session, given, to, teams))
      .catch((error) => (error instanceof InputError ? { name, problem: error.message } : Promise.reject(error)));
  }
}

async function readFacts(session: Session, given: GivenSettings, to?: Time, teams?: TeamsReader): Promise<NamedFacts> {
  const { client, repository, reporter } = session;
  const at = Math.min(to ?? Infinity, Date.now());
  const token = new TokenFacts(session, { budget: "whole", teams });
  const [{ config, codeowners }, seen, files] = await Promise.all([
    readRepositorySettings(token, given),
    token.directory(),
    patiently(() => listFiles(client, repository, repository.defaultBranch), reporter.onLimit),
  ]);
  const named = namedPeople(config);
  const pulls = (await readPulls(session, at - YEAR, seen.ids)).map((pull) => withNamedPeople(pull, named));
  const directory = {
    owner: seen.owner,
    teams: seen.teams,
    // A partial list may lack people who do have access, and the audit would then say that they have left.
    access: seen.partial ? undefined : seen.access,
    // GitHub shows no teams at all to someone outside the organisation.
    hasAllTeams: !repository.isOrganisation || (!seen.partial && seen.teams.length > 0),
    emails: await orElse(findLoginsByEmail(client, ownerEmailsIn(codeowners)), new Map()),
  };
  const notes =
    to === undefined ? [] : ["CODEOWNERS, the files, the teams and access are today's, whatever --to says."];
  return { name: fullName(repository), facts: { at, pulls, config, codeowners, directory, files }, notes };
}
