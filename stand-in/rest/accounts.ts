import { canSeeMembers, canSeeTeam, isGranted, NOT_ACCESSIBLE } from "../http/authorization.js";
import { found, Refusal, type Reply } from "../http/reply.js";
import { accountJson, installationJson, membershipJson, teamJson } from "../payloads/accounts.js";
import { repositoryJson, roleJson } from "../payloads/repositories.js";
import { repositoriesOf, roleOf, teamMembers, teamRole } from "../state/access.js";
import type { Account, Installation, Json, Organization, Team } from "../state/model.js";
import { GHOST } from "../state/world.js";
import { ok, type RestRequest, type Routes } from "./request.js";

function profile({ world }: RestRequest, account: Account | undefined): Reply {
  return ok({ ...accountJson(world, found(account)), user_view_type: "public" });
}

function organizationIn(request: RestRequest): Organization {
  const organization = found(request.world.findOrganization(request.parameter("org")));
  if (!canSeeMembers(request.world, request.caller, organization)) throw new Refusal(403, NOT_ACCESSIBLE);
  return organization;
}

function teamIn(request: RestRequest): Team {
  const team = request.world.findTeam(`${organizationIn(request).login}/${request.parameter("team_slug")}`);
  return found(team && canSeeTeam(request.world, request.caller, team) && team);
}

function membership(request: RestRequest, organization: Organization, user: Account | undefined): Reply {
  return ok(membershipJson(request.world, organization, found(user && organization.members.has(user) && user)));
}

function installationsOfUser(request: RestRequest): Installation[] {
  const { world } = request;
  const { user, viaApp } = request.as("user");
  if (!viaApp) {
    throw new Refusal(
      403,
      "You must authenticate with an access token authorized to a GitHub App in order to list installations",
    );
  }
  return [...world.installations.values()].filter(
    (installation) =>
      installation.account === user || repositoriesOf(world, installation).some((one) => roleOf(user, one)),
  );
}

export const accountRoutes: Routes = {
  "GET /user": (request) => profile(request, request.as("user").user),

  "GET /user/installations": (request) =>
    request.page(installationsOfUser(request), (one) => installationJson(request.world, one), "installations"),

  "GET /user/installations/{installation_id}/repositories": (request) => {
    const { world, caller, actor } = request;
    const installation = installationsOfUser(request).find(
      ({ id }) => `${id}` === request.parameter("installation_id"),
    );
    return request.page(
      repositoriesOf(world, found(installation)).filter((repository) => isGranted(world, caller, repository)),
      (repository): Json => ({ ...repositoryJson(world, repository), ...roleJson(roleOf(actor, repository)) }),
      "repositories",
    );
  },

  "GET /user/memberships/orgs/{org}": (request) => {
    const { user } = request.as("user");
    found(request.world.findOrganization(request.parameter("org"))?.members.has(user));
    return membership(request, organizationIn(request), user);
  },

  "GET /user/{account_id}": (request) => {
    const accounts = [GHOST, ...request.world.accounts.values()];
    return profile(
      request,
      accounts.find(({ id }) => `${id}` === request.parameter("account_id")),
    );
  },

  "GET /users/{username}": (request) => {
    const login = request.parameter("username");
    return profile(request, login === GHOST.login ? GHOST : request.world.findAccount(login));
  },

  // Outsiders see only public memberships, and none here is public.
  "GET /orgs/{org}/members/{username}": (request) => {
    const { world, caller } = request;
    const organization = found(world.findOrganization(request.parameter("org")));
    const user = found(world.findAccount(request.parameter("username")));
    found(canSeeMembers(world, caller, organization) && organization.members.has(user));
    return { status: 204 };
  },

  "GET /orgs/{org}/memberships/{username}": (request) =>
    membership(request, organizationIn(request), request.world.findAccount(request.parameter("username"))),

  "GET /orgs/{org}/teams": (request) => {
    const { world, caller } = request;
    const teams = organizationIn(request).teams.filter((team) => !team.isEnterprise && canSeeTeam(world, caller, team));
    return request.page(teams, (team) => teamJson(world, team));
  },

  "GET /orgs/{org}/teams/{team_slug}/members": (request) =>
    request.page(teamMembers(teamIn(request)), (user) => accountJson(request.world, user)),

  "GET /orgs/{org}/teams/{team_slug}/repos/{owner}/{repo}": (request) => {
    const repository = request.repository();
    const role = found(teamRole(teamIn(request), repository));
    if (!request.http.accept.includes(".repository")) return { status: 204 };
    return ok({ ...repositoryJson(request.world, repository), ...roleJson(role) });
  },
};
