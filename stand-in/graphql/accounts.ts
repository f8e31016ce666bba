import { canSee, canSeeMembers, canSeeTeam, hasPermission, NOT_ACCESSIBLE } from "../http/authorization.js";
import { timestamp } from "../payloads/time.js";
import { teamMembers, teamRole } from "../state/access.js";
import type { Account, Organization, Reviewer, Team } from "../state/model.js";
import { isOrganization, nodeId, reviewerName } from "../state/world.js";
import { connection, type Paging } from "./connection.js";
import { repositorySource } from "./repositories.js";
import { refuseArguments, type Source, typedError, type Viewer } from "./source.js";

type Search = Paging & { query?: string | null };

function matches(name: string, query: Search["query"]): boolean {
  return name.toLowerCase().includes(query?.toLowerCase() ?? "");
}

function statusSource(viewer: Viewer, { busy }: Account): Source | null {
  const { world, caller } = viewer;
  if (!busy || (busy.until !== undefined && busy.until <= world.clock())) return null;
  if (busy.organization && caller.kind !== "user") return null;
  const organization = (): Source | null => accountSource(viewer, busy.organization);
  return { indicatesLimitedAvailability: true, expiresAt: timestamp(busy.until), organization };
}

function teamsOf(viewer: Viewer, organization: Organization): Team[] {
  const { world, caller } = viewer;
  if (!canSeeMembers(world, caller, organization)) throw typedError("FORBIDDEN", NOT_ACCESSIBLE);
  return organization.teams.filter((team) => !team.isEnterprise && canSeeTeam(world, caller, team));
}

function organizationFields(viewer: Viewer, organization: Organization): Source {
  return {
    // Outsiders see only public memberships, and none here is public.
    membersWithRole: (paging: Paging) => {
      const members = canSeeMembers(viewer.world, viewer.caller, organization) ? [...organization.members.keys()] : [];
      return connection(members, paging, (user) => accountSource(viewer, user), {
        edge: (user) => ({ role: organization.members.get(user)?.toUpperCase() }),
      });
    },
    teams: (given: Search) => {
      refuseArguments("teams", given, ["privacy", "role", "userLogins", "orderBy"]);
      const teams = teamsOf(viewer, organization).filter((team) => matches(team.slug, given.query));
      return connection(teams, given, (team) => teamSource(viewer, team));
    },
    team: ({ slug }: { slug: string }) => {
      const team = teamsOf(viewer, organization).find((candidate) => candidate.slug === slug.toLowerCase());
      return team ? teamSource(viewer, team) : null;
    },
  };
}

export function accountSource(viewer: Viewer, account: Account | undefined): Source | null {
  if (!account || account.deleted) return null;
  return {
    __typename: account.mannequin ? "Mannequin" : account.type,
    claimant: () => accountSource(viewer, account.mannequin?.claimant),
    id: nodeId(account),
    databaseId: account.id,
    login: account.type === "Bot" ? account.login.slice(0, -"[bot]".length) : account.login,
    status: () => statusSource(viewer, account),
    repositories: (given: Paging & { isArchived?: boolean | null }) => {
      refuseArguments("repositories", given, ["privacy", "visibility", "isFork", "isLocked", "orderBy"]);
      const { world, caller } = viewer;
      const owned = [...world.repositories].filter(
        (one) =>
          one.owner === account && canSee(world, caller, one) && one.archived === (given.isArchived ?? one.archived),
      );
      return connection(owned, given, (repository) => repositorySource(viewer, repository));
    },
    ...(isOrganization(account) && organizationFields(viewer, account)),
  };
}

/** Where a field's type is User, a bot appears as one, with its suffix or under its other name. */
export function userSource(viewer: Viewer, account: Account | undefined): Source | undefined {
  return account && { ...accountSource(viewer, account), __typename: "User", login: account.alias ?? account.login };
}

function teamSource(viewer: Viewer, team: Team): Source {
  const { world, caller } = viewer;
  return {
    __typename: "Team",
    id: nodeId(team),
    databaseId: team.id,
    slug: team.slug,
    name: team.slug,
    combinedSlug: reviewerName(team),
    privacy: team.secret ? "SECRET" : "VISIBLE",
    organization: () => accountSource(viewer, team.organization),
    parentTeam: () => (team.parent ? teamSource(viewer, team.parent) : null),
    members: (given: Paging & { membership: string }) => {
      refuseArguments("members", given, ["query", "role", "orderBy"]);
      const members = teamMembers(team).filter(
        (user) => given.membership === "ALL" || team.members.has(user) === (given.membership === "IMMEDIATE"),
      );
      return connection(members, given, (user) => accountSource(viewer, user));
    },
    repositories: (given: Search) => {
      const repositories = [...world.repositories].filter(
        (one) => teamRole(team, one) && canSee(world, caller, one) && matches(one.name, given.query),
      );
      return connection(repositories, given, (repository) => repositorySource(viewer, repository), {
        edge: (repository) => ({ permission: teamRole(team, repository)?.toUpperCase() }),
      });
    },
  };
}

/** A team that the caller may not see is null, with an error if the app lacks the permission. */
export function reviewerSource(viewer: Viewer, reviewer: Reviewer): Source | null {
  if (reviewer.type !== "Team") return accountSource(viewer, reviewer);
  const { world, caller } = viewer;
  if (!hasPermission(world, caller, "members")) throw typedError("FORBIDDEN", NOT_ACCESSIBLE);
  if (reviewer.isEnterprise) return { __typename: "EnterpriseTeam", id: nodeId(reviewer), slug: reviewer.slug };
  return world.nodes.has(nodeId(reviewer)) && canSeeTeam(world, caller, reviewer) ? teamSource(viewer, reviewer) : null;
}
