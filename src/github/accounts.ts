import { GHOST } from "../history/people.js";
import type { Account } from "../history/snapshot.js";

export interface ActorNode {
  __typename: string;
  login?: string;
  databaseId?: number | null;
  /** Set for a mannequin, GitHub's placeholder for an imported user, once someone has reclaimed it. */
  claimant?: ActorNode | null;
  /** Set for a team. */
  slug?: string;
}

/** A commit's author. */
export interface GitActorNode {
  user: ActorNode | null;
}

export const GIT_ACTOR: string = "user { __typename login databaseId }";
export const ACTOR: string = `__typename ... on User { login databaseId } ... on Bot { login databaseId }
  ... on Mannequin { claimant { __typename login databaseId } }`;

const APP_SUFFIX = "[bot]";
// Copilot's reviewer and its coding agent, by id. GitHub sometimes calls both of them just `Copilot`.
const COPILOTS = new Map([
  [175728472, `copilot-pull-request-reviewer${APP_SUFFIX}`],
  [198982749, `copilot-swe-agent${APP_SUFFIX}`],
]);

/**
 * Returns the account for a user from REST or a webhook. An app's login always ends in `[bot]`.
 *
 * Returns undefined for a deleted user, whom we recognise by the login `ghost` since its id differs between hosts. It
 * does so for a mannequin too, whose imported login may belong to a stranger on this host.
 */
export function accountOf(
  user: { id?: number | null; login?: string; type?: string } | null | undefined,
): Account | undefined {
  if (!user?.id || !user.login || user.login === GHOST || user.type === "Mannequin") return undefined;
  // GraphQL leaves the suffix off.
  const lacksSuffix = user.type === "Bot" && !user.login.endsWith(APP_SUFFIX);
  return { id: user.id, login: COPILOTS.get(user.id) ?? (lacksSuffix ? user.login + APP_SUFFIX : user.login) };
}

export function accountOfActor(actor: ActorNode | null | undefined): Account | undefined {
  if (actor?.claimant) return accountOfActor(actor.claimant);
  return accountOf(actor && { id: actor.databaseId, login: actor.login, type: actor.__typename });
}
