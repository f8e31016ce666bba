// Gathers the facts for `owners` from GitHub: from one repository, or from all that an organisation or user has.

import { dirname } from "node:path";
import { fullName } from "../../../github/client/client.js";
import { orElse } from "../../../github/client/optional.js";
import { patiently } from "../../../github/client/token-client.js";
import { findLoginsByEmail } from "../../../github/people.js";
import { listFiles } from "../../../github/tree.js";
import { InputError } from "../../../history/input-error.js";
import { nameKey, withNamedPeople } from "../../../history/people.js";
import { type Time, YEAR } from "../../../history/time.js";
import type { OwnersFacts } from "../../../owners/survey.js";
import { ownerEmailsIn } from "../../../owners/survey.js";
import { namedPeople } from "../../../policy/config/team-names.js";
import { type TeamsReader, TokenFacts } from "../../../token/facts.js";
import type { Session } from "../../../token/session.js";
import { Clone } from "../../clone.js";
import {
  activeRepositoriesOf,
  NAME_IT,
  openRepository,
  readPulls,
  readRepositorySettings,
} from "../../github-source.js";
import type { GivenSettings } from "../../source.js";
import type { OwnersOptions } from "./options.js";

export interface NamedFacts {
  /** OWNER/REPO, or the history file's name. */
  name: string;
  facts: OwnersFacts;
  notes: string[];
}

/**
 * Reads the repository that `typed` names or, without it, this clone's repository. `codeowners` is the path of the
 * local file in `given`, if there is one.
 */
export async function readRepository(
  typed: string | undefined,
  given: GivenSettings,
  { to, codeowners }: Pick<OwnersOptions, "to" | "codeowners">,
): Promise<NamedFacts> {
  const session = await openRepository(typed);
  const source = await readFacts(session, given, to);
  if (codeowners !== undefined)
    source.facts.files &&= source.facts.files.concat(await unmergedFiles(session, codeowners));
  return source;
}

/**
 * Returns the files that have changed on the branch of the clone that holds `codeowners`. People add a directory and
 * its line together, and that line would otherwise match no file. It returns none if the clone is of another repository
 * or cannot be compared.
 */
async function unmergedFiles({ repository }: Session, codeowners: string): Promise<string[]> {
  try {
    const clone = await Clone.around(dirname(codeowners), NAME_IT);
    const remote = clone.remotes.find(({ name }) => nameKey(name) === nameKey(repository.name));
    return remote ? (await clone.changeAgainst(repository.defaultBranch, remote.alias)).files : [];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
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
