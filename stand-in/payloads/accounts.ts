import type { Account, Installation, Json, Organization, Team } from "../state/model.js";
import { GHOST, nodeId, type World } from "../state/world.js";
import { timestamp } from "./time.js";

export function accountJson(world: World, account: Account): Json {
  const shown = account.deleted ? GHOST : account;
  const login = encodeURIComponent(shown.login);
  return {
    login: shown.alias ?? shown.login,
    id: shown === GHOST ? world.ghostId : shown.id,
    node_id: nodeId(shown),
    type: shown.mannequin ? "Mannequin" : shown.type,
    url: `${world.url}/api/v3/users/${login}`,
    html_url: `${world.url}/${login}`,
  };
}

export function teamJson(world: World, team: Team): Json {
  return {
    id: team.id,
    node_id: nodeId(team),
    name: team.slug,
    slug: team.slug,
    type: "organization",
    permission: "pull",
    privacy: team.secret ? "secret" : "closed",
    html_url: `${world.url}/orgs/${team.organization.login}/teams/${team.slug}`,
    parent: team.parent ? teamJson(world, team.parent) : null,
  };
}

export function membershipJson(world: World, organization: Organization, user: Account): Json {
  return {
    state: "active",
    role: organization.members.get(user),
    organization: accountJson(world, organization),
    user: accountJson(world, user),
  };
}

export function appJson(world: World): Json {
  const { id, slug, clientId, permissions, events } = world.app;
  return {
    id,
    slug,
    name: slug,
    node_id: `A_${id}`,
    client_id: clientId,
    owner: accountJson(world, world.user("site-admin")),
    html_url: `${world.url}/apps/${slug}`,
    permissions,
    events,
    installations_count: world.installations.size,
  };
}

export function installationJson(world: World, installation: Installation): Json {
  const { id, account, selection, createdAt, suspendedAt } = installation;
  return {
    id,
    account: accountJson(world, account),
    app_id: world.app.id,
    app_slug: world.app.slug,
    target_id: account.id,
    target_type: account.type,
    repository_selection: selection === "all" ? "all" : "selected",
    permissions: world.app.permissions,
    events: world.app.events,
    created_at: timestamp(createdAt),
    updated_at: timestamp(suspendedAt ?? createdAt),
    suspended_at: timestamp(suspendedAt),
    suspended_by: suspendedAt === undefined ? null : accountJson(world, world.administratorOf(account)),
  };
}
