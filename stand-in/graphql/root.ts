import { actorOf, canSee } from "../http/authorization.js";
import type { Quota } from "../http/quotas.js";
import { timestamp } from "../payloads/time.js";
import { fullName, type Node } from "../state/world.js";
import { accountSource, reviewerSource, userSource } from "./accounts.js";
import { connection, type Paging } from "./connection.js";
import type { Cost } from "./cost.js";
import { reviewSource } from "./discussion.js";
import { commitSource } from "./git.js";
import { pullSource } from "./pulls.js";
import { repositorySource } from "./repositories.js";
import { notModelled, type Source, typedError, type Viewer } from "./source.js";

function visibleSource(viewer: Viewer, node: Node | undefined): Source | null {
  const { world, caller } = viewer;
  if (!node) return null;
  switch (node.type) {
    case "Repository":
      return canSee(world, caller, node) ? repositorySource(viewer, node) : null;
    case "Pull":
      return canSee(world, caller, node.repository) ? pullSource(viewer, node) : null;
    case "Review":
      return canSee(world, caller, node.pull.repository) ? reviewSource(viewer, node) : null;
    default:
      return reviewerSource(viewer, node);
  }
}

export function rootSource(viewer: Viewer, cost: Cost, quota: Quota): Source {
  const { world, caller } = viewer;
  // A returned error nulls one field or list item, and leaves the rest of the data.
  const resolve = (node: Node | undefined, what: string): Source | Error =>
    visibleSource(viewer, node) ?? typedError("NOT_FOUND", `Could not resolve to ${what}.`);
  const byId = (id: string): Source | Error => {
    const commit = world.namedCommits.get(id);
    return commit ? commitSource(viewer, commit) : resolve(world.nodes.get(id), `a node with the global id of '${id}'`);
  };
  return {
    rateLimit: { ...quota, cost: cost.points, nodeCount: cost.nodeCount, resetAt: timestamp(quota.reset * 1000) },
    viewer: () => userSource(viewer, actorOf(world, caller)),
    node: ({ id }: { id: string }) => byId(id),
    nodes: ({ ids }: { ids: string[] }) => {
      if (ids.length > 100) throw typedError("ARGUMENT_LIMIT", "You may not provide more than 100 node ids.");
      return ids.map(byId);
    },
    user: ({ login }: { login: string }) => {
      const account = world.findAccount(login);
      return resolve(account?.type === "User" ? account : undefined, `a User with the login of '${login}'`);
    },
    organization: ({ login }: { login: string }) =>
      resolve(world.findOrganization(login), `an Organization with the login of '${login}'`),
    repositoryOwner: ({ login }: { login: string }) => {
      const account = world.findAccount(login);
      return account?.type === "Bot" ? null : accountSource(viewer, account);
    },
    repository: ({ owner, name, followRenames }: { owner: string; name: string; followRenames: boolean }) => {
      const asked = `${owner}/${name}`;
      const found = world.findRepository(asked);
      const isThere = found && (followRenames || fullName(found).toLowerCase() === asked.toLowerCase());
      return resolve(isThere ? found : undefined, `a Repository with the name '${asked}'`);
    },
    search: (given: Paging & { query: string; type: string }) => {
      const email = /[^\s"]+@[^\s"]+/.exec(given.query)?.[0];
      if (given.type !== "USER" || !email) throw notModelled("any search but for a user by e-mail address");
      const users = [world.findUserByEmail(email)].filter((user) => user?.type === "User");
      return { ...connection(users, given, (user) => accountSource(viewer, user)), userCount: users.length };
    },
  };
}
