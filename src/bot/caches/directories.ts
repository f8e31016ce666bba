/**
 * This folder has what each process keeps in memory, to save calls to GitHub and to the database.
 *
 * This file caches each repository's directory: who has access, and the organisation's teams. An organisation is read
 * once for all its repositories. An outdated answer is safe, since each pick's access is checked with GitHub before
 * they are requested.
 */
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { collaboratorsIn, grantsOf, isSmall, type RepositoryAccess, readAccess } from "../../github/access.js";
import type { Client } from "../../github/client/client.js";
import type { GitHubApp } from "../../github/client/github-app.js";
import { orElse } from "../../github/client/optional.js";
import { type LiveDirectory, toDirectory } from "../../github/directory.js";
import { findLoginsByEmail } from "../../github/people.js";
import type { Account } from "../../history/snapshot.js";
import { HOUR, MINUTE, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Sql } from "../../store/database/database.js";
import {
  type DirectoryChanges,
  type DirectoryPart,
  listDirectoryChanges,
  raiseDirectoryVersion,
} from "../../store/installations.js";
import { listErasedIds, mapFormerLogins, mapLogins, saveAccounts } from "../../store/people.js";
import type { Repository } from "../../store/repositories.js";
import { FreshCache } from "./fresh-cache.js";
import { LastKnown } from "./last-known.js";
import { type KnownOrganisation, lifetimeOf, readOrganisation, updateOrganisation } from "./organisations.js";

export type { LiveDirectory };

interface KnownAccess extends RepositoryAccess {
  /** The reading is valid for as long as `basisOf` returns this. */
  basis: string;
  readAt: Time;
}

interface Composed {
  from: unknown[];
  directory: LiveDirectory;
}

// Access also expires with time, since a change to the members' base permission sends no event.
const ACCESS_LIFETIME = { small: 10 * MINUTE, large: HOUR };
const WHOLE_ORGANISATION_EVERY = 10 * MINUTE;
const NO_ORGANISATION: KnownOrganisation = { members: [], teams: [], changes: new Map(), readAt: 0 };

export class Directories {
  private readonly changes: FreshCache<DirectoryChanges>;
  private readonly organisations: LastKnown<KnownOrganisation>;
  private readonly access: LastKnown<KnownAccess>;
  private readonly composed = new LRUCache<number, Composed>({ max: 200 });
  private readonly lastDone = new Map<string, Time>();
  private readonly emails: FreshCache<Map<string, Login>>;

  constructor(
    private readonly sql: Sql,
    private readonly github: GitHubApp,
    private readonly clock: () => Time,
    log: Logger,
  ) {
    const onFallback = (err: unknown): void => log.warn({ err }, "Using the last known access and teams");
    this.changes = new FreshCache({ max: 200, lifetime: HOUR }, clock);
    this.organisations = new LastKnown(200, clock, onFallback);
    this.access = new LastKnown(5_000, clock, onFallback);
    this.emails = new FreshCache({ max: 1_000, lifetime: 10 * MINUTE }, clock);
  }

  /**
   * Returns a repository's directory, without erased people. `maxAge` accepts a cached one that old, unless it is
   * outdated.
   */
  async of(repository: Repository, maxAge?: number): Promise<LiveDirectory> {
    const organisation = await this.organisationOf(repository, (last) => maxAge ?? lifetimeOf(last));
    const access = await this.accessTo(repository, organisation, maxAge);
    const from = [organisation, access, repository.directoryVersion, repository.owner];
    const last = this.composed.get(repository.id);
    if (last?.from.every((part, position) => part === from[position])) return last.directory;
    const directory = await this.compose(repository, organisation, access);
    this.composed.set(repository.id, { from, directory });
    return directory;
  }

  /** Returns the ids of the organisation's members or, for a personal repository, of its owner. */
  async memberIds(repository: Repository): Promise<Set<number>> {
    if (!repository.isOrganisation)
      return new Set([(await this.of(repository)).ids.get(repository.owner) ?? []].flat());
    return new Set((await this.organisationOf(repository, lifetimeOf)).members.map(({ id }) => id));
  }

  /**
   * Reads a large organisation again an hour before its cache expires, so that no pull request has to wait for that.
   */
  async warm(repository: Repository): Promise<void> {
    if (!this.isDue("warm", repository)) return;
    await this.organisationOf(repository, (last) => (isSmall(last) ? Infinity : lifetimeOf(last) - HOUR));
  }

  /**
   * Outdates a directory that GitHub has contradicted. The caller must read the `Repository` again to see the effect.
   * One leaver can cause this on dozens of pull requests, so a large organisation is read again at most every ten
   * minutes.
   */
  async distrust(repository: Repository): Promise<void> {
    const { installationId, id } = repository;
    const isWhole = this.isDue("distrust", repository) || isSmall(await this.organisationOf(repository, lifetimeOf));
    const shared: DirectoryPart[] = isWhole ? ["members", "teams"] : [];
    await raiseDirectoryVersion(this.sql, installationId, [...shared, `repository:${id}`]);
  }

  /** Returns the logins for the e-mail addresses that CODEOWNERS names. The map is empty if GitHub cannot answer. */
  async loginsByEmail(repository: Repository, wanted: string[]): Promise<Map<string, Login>> {
    const client = await this.clientFor(repository);
    return orElse(
      this.emails.get(wanted, () => findLoginsByEmail(client, wanted)),
      new Map(),
    );
  }

  private async organisationOf(
    repository: Repository,
    maxAge: (last: KnownOrganisation) => number,
  ): Promise<KnownOrganisation> {
    const { installationId, isOrganisation, owner } = repository;
    if (!isOrganisation) return NO_ORGANISATION;
    // The name is part of the key, so that what was read under an old name is dropped once we hear of a rename.
    return this.organisations.get([installationId, owner], async (last) => {
      const [client, changes] = await Promise.all([this.clientFor(repository), this.changesAround(repository)]);
      const now = this.clock();
      const organisation =
        last && Math.abs(now - last.readAt) < maxAge(last)
          ? await updateOrganisation(client, owner, last, changes)
          : await readOrganisation(client, owner, changes, now);
      const before = new Set(last?.members);
      if (organisation !== last)
        await saveAccounts(
          this.sql,
          organisation.members.filter((member) => !before.has(member)),
        );
      return organisation;
    });
  }

  private accessTo(repository: Repository, organisation: KnownOrganisation, maxAge?: number): Promise<KnownAccess> {
    const lifetime = maxAge ?? ACCESS_LIFETIME[isSmall(organisation) ? "small" : "large"];
    return this.access.get([repository.id, repository.installationId], async (last) => {
      const changes = await this.changesAround(repository);
      const basis = (access: RepositoryAccess): string => basisOf(access, repository.id, organisation, changes);
      const readAt = this.clock();
      if (last && Math.abs(readAt - last.readAt) < lifetime && last.basis === basis(last)) return last;
      const access = await readAccess(await this.clientFor(repository), repository, organisation);
      await saveAccounts(
        this.sql,
        [access.direct, ...Object.values(access.holders)].filter((list) => Array.isArray(list)).flat(),
      );
      return { ...access, basis: basis(access), readAt };
    });
  }

  /**
   * Builds the directory. Each person gets their stored login, which is the latest that GitHub has given us anywhere.
   */
  private async compose(
    repository: Repository,
    organisation: KnownOrganisation,
    access: KnownAccess,
  ): Promise<LiveDirectory> {
    const everyone = collaboratorsIn(access, organisation, repository.id);
    const ids = everyone.map(({ id }) => id);
    const [logins, erased, formerLogins] = await Promise.all([
      mapLogins(this.sql, ids),
      listErasedIds(this.sql),
      mapFormerLogins(this.sql, ids),
    ]);
    const isKept = ({ id }: Account): boolean => !erased.has(id);
    const collaborators = everyone.filter(isKept).map((one) => ({ ...one, login: logins.get(one.id) ?? one.login }));
    // These are stored again, since removing any repository also deletes the people who have no activity.
    const unknown = collaborators.filter(({ id }) => !logins.has(id));
    if (unknown.length > 0) await saveAccounts(this.sql, unknown);
    const teams = organisation.teams.map((team) => ({ ...team, members: team.members.filter(isKept) }));
    const members = new Set(organisation.members.map(({ id }) => id));
    const hasOutsiders = repository.isOrganisation && ids.some((id) => !members.has(id));
    return { ...toDirectory(repository, collaborators, teams), formerLogins, hasOutsiders };
  }

  /**
   * Returns true at most every ten minutes for each task and installation, since both tasks read the whole
   * organisation.
   */
  private isDue(task: "warm" | "distrust", { installationId }: Repository): boolean {
    const key = `${task} ${installationId}`;
    if (this.clock() < (this.lastDone.get(key) ?? 0) + WHOLE_ORGANISATION_EVERY) return false;
    this.lastDone.set(key, this.clock());
    return true;
  }

  private changesAround({ installationId, directoryVersion }: Repository): Promise<DirectoryChanges> {
    return this.changes.get([installationId, directoryVersion], () => listDirectoryChanges(this.sql, installationId));
  }

  private async clientFor({ installationId }: Repository): Promise<Client> {
    return (await this.github.asInstallation(installationId)).client;
  }
}

/**
 * Returns a text that changes when a repository's access must be read again.
 * - If access was listed by GitHub, any change in the organisation can outdate it.
 * - If it was worked out from the teams, it follows their changes by itself. Only direct collaborators need care, since
 *   GitHub reports their access with whatever their teams add.
 */
function basisOf(
  access: RepositoryAccess,
  repositoryId: number,
  organisation: KnownOrganisation,
  changes: DirectoryChanges,
): string {
  const own = [changes.get("everything"), changes.get(`repository:${repositoryId}`)];
  if (Object.values(access.holders).some(Array.isArray)) {
    const shared = [...changes].filter(([part]) => !part.startsWith("repository:")).map(([, version]) => version);
    return JSON.stringify([own, Math.max(0, ...shared)]);
  }
  const direct = new Set(access.direct.map(({ id }) => id));
  const members = organisation.members.filter(({ id }) => direct.has(id)).map(({ id }) => id);
  const grants = grantsOf(organisation, repositoryId).filter(({ id }) => direct.has(id));
  return JSON.stringify([own, members.sort(), grants.map(({ id, access }) => `${id} ${access}`).sort()]);
}
