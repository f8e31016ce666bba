import { covers, roleOf } from "../state/access.js";
import type { Account, Organization, Repository, Team } from "../state/model.js";
import { ACTIONS_BOT, type World } from "../state/world.js";
import type { Caller } from "./tokens.js";

export const NOT_ACCESSIBLE = "Resource not accessible by integration";

export function actorOf(world: World, caller: Caller): Account {
  if (caller.kind === "workflow") return world.user(ACTIONS_BOT.login);
  return caller.kind === "user" ? caller.user : world.bot;
}

/** Whether the caller was given the repository, rather than merely seeing it because it is public. */
export function isGranted(world: World, caller: Caller, repository: Repository): boolean {
  if (caller.kind === "workflow") return caller.repository === repository;
  if (caller.kind === "installation") {
    return covers(caller.installation, repository) && (caller.repositoryIds?.includes(repository.id) ?? true);
  }
  if (caller.kind !== "user" || !roleOf(caller.user, repository)) return false;
  const installation = world.installationOn(repository.owner);
  return (
    !caller.viaApp || (!!installation && installation.suspendedAt === undefined && covers(installation, repository))
  );
}

export function canSee(world: World, caller: Caller, repository: Repository): boolean {
  return !repository.deleted && (!repository.isPrivate || isGranted(world, caller, repository));
}

/** `permission` is `contents` for reading, or `checks:write`. Personal tokens have them all. */
export function hasPermission(world: World, caller: Caller, permission: string): boolean {
  if (caller.kind === "user" && !caller.viaApp) return true;
  const [name = "", level] = permission.split(":");
  const held = (("permissions" in caller && caller.permissions) || world.app.permissions)[name];
  return name === "metadata" || held === "write" || (held === "read" && level !== "write");
}

export function canSeeMembers(world: World, caller: Caller, organization: Organization): boolean {
  if (!hasPermission(world, caller, "members")) return false;
  if (caller.kind === "installation") return caller.installation.account === organization;
  if (caller.kind !== "user" || !organization.members.has(caller.user)) return false;
  return !caller.viaApp || world.installationOn(organization) !== undefined;
}

export function canSeeTeam(world: World, caller: Caller, team: Team): boolean {
  if (!canSeeMembers(world, caller, team.organization)) return false;
  if (!team.secret || caller.kind !== "user") return true;
  return team.members.has(caller.user) || team.organization.members.get(caller.user) === "admin";
}
