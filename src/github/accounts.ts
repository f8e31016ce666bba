import type { Account } from "../history/snapshot.js";
import type { ActorNode } from "./pulls/fields.js";

const GHOST_ID = 10137;
const APP_SUFFIX = "[bot]";
// GitHub also spells both of these `Copilot`.
const COPILOTS = new Map([
  [175728472, `copilot-pull-request-reviewer${APP_SUFFIX}`],
  [198982749, `copilot-swe-agent${APP_SUFFIX}`],
]);

/** An account from REST or a webhook, with one spelling for each app. A deleted user is nobody. */
export function accountOf(
  user: { id?: number | null; login?: string; type?: string } | null | undefined,
): Account | undefined {
  if (!user?.id || !user.login || user.id === GHOST_ID) return undefined;
  // GraphQL leaves the suffix off.
  const lacksSuffix = user.type === "Bot" && !user.login.endsWith(APP_SUFFIX);
  return { id: user.id, login: COPILOTS.get(user.id) ?? (lacksSuffix ? user.login + APP_SUFFIX : user.login) };
}

export function accountOfActor(actor: ActorNode | null | undefined): Account | undefined {
  return accountOf(actor && { id: actor.databaseId, login: actor.login, type: actor.__typename });
}
