/** Reads an organisation's members and teams, and afterwards reads again only the parts that have changed. */
import { isSmall, type Organisation } from "../../github/access.js";
import type { Client } from "../../github/client/client.js";
import {
  listMembers,
  listTeams,
  type Member,
  type OrganisationTeam,
  readMember,
  readTeams,
} from "../../github/teams.js";
import { HOUR, MINUTE, type Time } from "../../history/time.js";
import type { DirectoryChanges, DirectoryPart } from "../../store/installations.js";

export interface KnownOrganisation extends Organisation {
  /** The changes that this reading already includes. */
  changes: DirectoryChanges;
  /** When all of it was last read. */
  readAt: Time;
}

const MAX_SINGLE_MEMBERS = 10;

/**
 * Returns how long a reading is kept, in case an event is missed. It is longer where a reading takes dozens of calls.
 */
export function lifetimeOf(organisation: Organisation): number {
  return isSmall(organisation) ? 10 * MINUTE : 6 * HOUR;
}

export async function readOrganisation(
  client: Client,
  owner: string,
  changes: DirectoryChanges,
  now: Time,
): Promise<KnownOrganisation> {
  const [members, teams] = await Promise.all([listMembers(client, owner), listTeams(client, owner)]);
  return { members, teams, changes, readAt: now };
}

/** Reads the parts that have changed since `last`. If none has, it returns `last` itself. */
export async function updateOrganisation(
  client: Client,
  owner: string,
  last: KnownOrganisation,
  changes: DirectoryChanges,
): Promise<KnownOrganisation> {
  const changed = [...changes]
    .filter(([part, version]) => !part.startsWith("repository:") && version > (last.changes.get(part) ?? -1))
    .map(([part]) => part);
  if (changed.length === 0) return last;
  const named = (kind: string): string[] =>
    changed.filter((part) => part.startsWith(`${kind}:`)).map((part) => part.slice(kind.length + 1));
  const hasChanged = (part: DirectoryPart): boolean => changed.includes(part) || changed.includes("everything");
  const [members, teams] = await Promise.all([
    hasChanged("members")
      ? listMembers(client, owner)
      : updateMembers(client, owner, last.members, named("member").map(Number)),
    hasChanged("teams") ? listTeams(client, owner) : updateTeams(client, owner, last.teams, named("team")),
  ]);
  // Someone who leaves the organisation leaves its teams, whether or not GitHub says so.
  const staying = new Set(members.map(({ id }) => id));
  const left = new Set(last.members.map(({ id }) => id).filter((id) => !staying.has(id)));
  const remaining = teams.map((team) => ({ ...team, members: team.members.filter(({ id }) => !left.has(id)) }));
  return { members, teams: remaining, changes, readAt: last.readAt };
}

async function updateMembers(
  client: Client,
  owner: string,
  members: readonly Member[],
  ids: number[],
): Promise<readonly Member[]> {
  if (ids.length === 0) return members;
  if (ids.length > MAX_SINGLE_MEMBERS || isSmall({ members })) return listMembers(client, owner);
  const present = await Promise.all(ids.map((id) => readMember(client, owner, id)));
  return [...members.filter(({ id }) => !ids.includes(id)), ...present.filter((member) => member !== undefined)];
}

/**
 * Reads these teams again, with all that share a topmost parent: members pass up to a parent, and access passes down.
 */
async function updateTeams(
  client: Client,
  owner: string,
  teams: readonly OrganisationTeam[],
  slugs: string[],
): Promise<readonly OrganisationTeam[]> {
  const bySlug = new Map(teams.map((team) => [team.slug, team]));
  if (!slugs.every((slug) => bySlug.has(slug))) return listTeams(client, owner);
  const topOf = (slug: string): string => {
    const parent = bySlug.get(slug)?.parent;
    return parent === undefined ? slug : topOf(parent);
  };
  const tops = new Set(slugs.map(topOf));
  const related = teams.filter(({ slug }) => tops.has(topOf(slug)));
  for (const team of await readTeams(client, owner, related)) bySlug.set(team.slug, team);
  return [...bySlug.values()];
}
