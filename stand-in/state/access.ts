import type { Account, Installation, Repository, Reviewer, Role, Team } from "./model.js";
import { isOrganization, type World } from "./world.js";

const ROLES: Role[] = ["read", "triage", "write", "maintain", "admin"];

export function atLeast(role: Role | undefined, needed: Role): boolean {
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

function highest(roles: (Role | "none" | undefined)[]): Role | undefined {
  return ROLES.findLast((role) => roles.includes(role));
}

/** A child team inherits its parent's access. */
export function teamRole(team: Team, repository: Repository): Role | undefined {
  return highest([team.repositories.get(repository), team.parent && teamRole(team.parent, repository)]);
}

/** A team's members include those of its child teams. */
export function teamMembers(team: Team): Account[] {
  const children = team.organization.teams.filter((other) => other.parent === team);
  return [...new Set([...team.members, ...children.flatMap(teamMembers)])];
}

/** Granted access only: being able to read a public repository is not a role. */
export function roleOf(user: Account, repository: Repository): Role | undefined {
  const { owner } = repository;
  if (user === owner) return "admin";
  const direct = repository.collaborators.get(user);
  if (!isOrganization(owner) || !owner.members.has(user)) return direct;
  if (owner.members.get(user) === "admin") return "admin";
  const throughTeams = owner.teams.filter((team) => team.members.has(user)).map((team) => teamRole(team, repository));
  return highest([direct, owner.basePermission, ...throughTeams]);
}

export function reviewerRole(reviewer: Reviewer, repository: Repository): Role | undefined {
  return reviewer.type === "Team" ? teamRole(reviewer, repository) : roleOf(reviewer, repository);
}

/** `roleOf` for everyone at once, which in a large organisation is far quicker than asking about each. */
export function collaboratorsOf(repository: Repository): [Account, Role][] {
  const { owner } = repository;
  const roles = new Map<Account, Role | undefined>();
  const grant = (user: Account, role: Role | "none" | undefined): unknown =>
    roles.set(user, highest([roles.get(user), role]));
  if (isOrganization(owner)) {
    for (const [user, role] of owner.members) grant(user, role === "admin" ? role : owner.basePermission);
    for (const team of owner.teams) {
      const role = teamRole(team, repository);
      if (role) for (const user of team.members) grant(user, role);
    }
  } else grant(owner, "admin");
  for (const [user, role] of repository.collaborators) grant(user, role);
  return [...roles].filter((entry): entry is [Account, Role] => entry[1] !== undefined);
}

export function covers(installation: Installation, repository: Repository): boolean {
  const { account, selection } = installation;
  return account === repository.owner && (selection === "all" || selection.has(repository));
}

export function repositoriesOf(world: World, installation: Installation): Repository[] {
  return [...world.repositories].filter((repository) => covers(installation, repository));
}
