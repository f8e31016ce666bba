import type { GitHubApp } from "../../github/client/github-app.js";
import { orElse } from "../../github/client/optional.js";
import { type LiveDirectory, toDirectory } from "../../github/directory.js";
import { findLoginsByEmail, listCollaborators } from "../../github/people.js";
import { listTeams, type OrganisationTeam } from "../../github/teams.js";
import { MINUTE, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Sql } from "../../store/database/database.js";
import { listErasedIds, mapFormerLogins, saveAccounts } from "../../store/people.js";
import type { Repository } from "../../store/repositories.js";
import { FreshCache } from "./fresh-cache.js";

export type { LiveDirectory };

// Events about access end a cached directory at once; the lifetime covers changes that send none.
const LIFETIME = 10 * MINUTE;
const MAX_EMAILS = 50;

/** Who has access to each repository, and the teams around it. Erased people are left out. */
export class Directories {
  private readonly directories: FreshCache<LiveDirectory>;
  private readonly teams: FreshCache<OrganisationTeam[]>;
  private readonly emails: FreshCache<Map<string, Login>>;

  constructor(
    private readonly sql: Sql,
    private readonly github: GitHubApp,
    clock: () => Time,
  ) {
    this.directories = new FreshCache({ max: 200, lifetime: LIFETIME }, clock);
    this.teams = new FreshCache({ max: 50, lifetime: LIFETIME }, clock);
    this.emails = new FreshCache({ max: 1_000, lifetime: LIFETIME }, clock);
  }

  of(repository: Repository): Promise<LiveDirectory> {
    const { id, installationId, directoryVersion, owner, name } = repository;
    // Teams are looked up by name, so what was read under an outdated one must not outlive the news of a rename.
    return this.directories.get([id, installationId, directoryVersion, owner, name], () => this.read(repository));
  }

  /** For the addresses that CODEOWNERS names. */
  async loginsByEmail(repository: Repository, addresses: readonly string[]): Promise<Map<string, Login>> {
    const wanted = [...new Set(addresses.map((address) => address.toLowerCase()))].sort().slice(0, MAX_EMAILS);
    const { client } = await this.github.asInstallation(repository.installationId);
    return orElse(
      this.emails.get(wanted, () => findLoginsByEmail(client, wanted)),
      new Map(),
    );
  }

  private async read(repository: Repository): Promise<LiveDirectory> {
    const { installationId, directoryVersion, isOrganisation, owner } = repository;
    const { client } = await this.github.asInstallation(installationId);
    const [everyone, teams, erased] = await Promise.all([
      listCollaborators(client, repository),
      isOrganisation ? this.teams.get([installationId, directoryVersion, owner], () => listTeams(client, owner)) : [],
      listErasedIds(this.sql),
    ]);
    const collaborators = everyone.filter(({ id }) => !erased.has(id));
    await saveAccounts(this.sql, collaborators);
    const kept = teams.map((team) => ({ ...team, members: team.members.filter(({ id }) => !erased.has(id)) }));
    const formerLogins = await mapFormerLogins(
      this.sql,
      collaborators.map(({ id }) => id),
    );
    return { ...toDirectory(repository, collaborators, kept), formerLogins };
  }
}
