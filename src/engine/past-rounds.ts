import type { PullContext } from "../bot/pull-context.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import { discardDecision, listDecisions, type StoredDecision } from "../store/decisions.js";
import { keepOnly, landedOn, pickCount } from "./retries.js";

/** The pull request's decisions, oldest first, with its people under the logins that they have now. */
export async function decisionsOn({ services, address, pull }: PullContext): Promise<StoredDecision[]> {
  const decisions = await listDecisions(services.database.sql, address);
  const loginById = new Map(pull.accounts.map(({ id, login }) => [id, login]));
  const respell = <Person extends { id?: number; login: Login }>(person: Person): Person => ({
    ...person,
    login: loginById.get(person.id ?? 0) ?? person.login,
  });
  const everyone = decisions.flatMap(({ decision }) => decision.candidates);
  const presentLogins = new Map(everyone.map((person) => [person.login, respell(person).login]));
  return decisions.map(({ goal, decision, ...stored }) => ({
    ...stored,
    goal:
      goal.kind === "replace"
        ? { ...goal, people: goal.people.map((login) => presentLogins.get(login) ?? login) }
        : goal,
    decision: { ...decision, candidates: decision.candidates.map(respell), picks: decision.picks.map(respell) },
  }));
}

/**
 * The round for an occasion, if it is over, or was cut off after a request landed and so must be finished. One that
 * did nothing yet is discarded, so that it starts afresh from how things stand now.
 */
export async function findBegunRound(context: PullContext, occasion: string): Promise<StoredDecision | undefined> {
  const begun = (await decisionsOn(context)).find((stored) => stored.occasion === occasion);
  if (!begun || begun.completed || pickCount(keepOnly(begun.decision, landedOn(context.pull))) > 0) return begun;
  await discardDecision(context.services.database.sql, begun.id);
  return undefined;
}

/** Those who are requested on the bot's word alone. Anyone whom a person has asked for too is that person's choice. */
export function standingPicks(pull: PullSnapshot, decisions: readonly StoredDecision[]): Login[] {
  const picks = decisions.filter(({ mode }) => mode === "request").flatMap(({ decision }) => decision.picks);
  return pull.requested.filter(
    (login) =>
      picks.some((pick) => pick.login === login) &&
      pull.requests.every(({ reviewer, automatic }) => automatic || reviewer !== login),
  );
}
