// A token's log of one pull request: what the headers and the notes recorded, and what this run has decided. Only
// those picks are the bot's own. Every workflow acts as the same account, so any other request is somebody's choice.

import type { DecisionLog } from "../engine/pull-context.js";
import { isBot } from "../history/people.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import type { FactsProvider } from "../policy/facts.js";
import {
  type DecisionRecord,
  emptyDecision,
  type LoggedDecision,
  withPresentLogins,
} from "../policy/review-state/decision-log.js";
import type { Replacement } from "../policy/types.js";
import type { WrittenDecision } from "./comment-header.js";
import type { TokenFacts } from "./facts.js";

/** Those that this run has made, which outlive each look at the pull request. */
export interface RunDecisions {
  decisions: LoggedDecision[];
}

const FOLLOW_UP = "follow-up:";

/** Runs that overlap can give two decisions the same trigger, so it takes the time too to tell them apart. */
export function identityOf({ trigger, madeAt }: DecisionRecord): string {
  return `${trigger.split("@")[0]}@${madeAt}`;
}

/** Merges the copies of each decision, and returns them oldest first. This run's own copy is the fullest. */
export function recall(
  pull: Pick<PullSnapshot, "accounts">,
  written: readonly WrittenDecision[],
  made: readonly LoggedDecision[] = [],
): LoggedDecision[] {
  const copies = [...written.map(toLogged), ...made];
  const finished = new Set(copies.filter(({ completed }) => completed).map(({ trigger }) => trigger));
  const current = copies.filter(({ completed, trigger }) => completed || !finished.has(trigger));
  const decisions = [...new Map(current.map((decision) => [identityOf(decision), decision])).values()];
  const triggers = new Set<string>();
  const unique = decisions
    .sort((first, second) => first.madeAt - second.madeAt)
    .map((decision) => {
      const trigger = triggers.has(decision.trigger) ? identityOf(decision) : decision.trigger;
      triggers.add(trigger);
      return { ...decision, trigger };
    });
  return withPresentLogins(unique, pull);
}

function toLogged({ isPending, decision, ...record }: WrittenDecision): LoggedDecision {
  // A public header withholds the reason. Someone who is away stays until a substitute is found, and nobody else does.
  const withReason = ({ reason, ...rest }: Replacement): Replacement => ({
    ...rest,
    reason: reason === "unavailable" && (rest.stays || rest.vacancy) ? (rest.stays ? "away" : "no-access") : reason,
  });
  const replacements = decision.replacements?.map(withReason);
  return { ...record, decision: { ...decision, replacements }, id: 0, completed: !isPending };
}

/** A person's token makes requests in their name. This marks those that the log has as the bot's, in place. */
export function markOwnRequests(pull: PullSnapshot, viewer: Login, decisions: readonly DecisionRecord[]): void {
  if (isBot(viewer)) return;
  const picked = decisions.flatMap(({ decision }) => decision.picks.map(({ login }) => login));
  const askedAgain = decisions.flatMap(({ goal }) => (goal.kind === "request-again" ? goal.people : []));
  for (const request of pull.requests.filter(({ by }) => by === viewer)) {
    const { reviewer, at } = request;
    const isAgain = askedAgain.includes(reviewer) && pull.reviews.some((each) => each.by === reviewer && each.at <= at);
    if (isAgain || picked.includes(reviewer)) Object.assign(request, { by: "reviewgraph[bot]", automatic: true });
  }
}

/** In memory. `comments.ts` writes it to GitHub. */
export function runLog(
  run: RunDecisions,
  recalled: readonly LoggedDecision[],
  facts: TokenFacts,
  provider: FactsProvider,
): DecisionLog {
  const decisions = new Map([...placeholdersFor(recalled), ...recalled].map((each) => [each.trigger, each]));
  const put = (trigger: string, decision: LoggedDecision | undefined): void => {
    if (decision) decisions.set(trigger, decision);
    else decisions.delete(trigger);
    run.decisions = [...run.decisions.filter((other) => other.trigger !== trigger), ...(decision ? [decision] : [])];
  };
  const save: DecisionLog["save"] = async (record) => {
    const { ids } = await facts.directory();
    const identified = <Person extends { login: Login }>(person: Person): Person => ({
      ...person,
      id: ids?.get(person.login),
    });
    const { candidates, picks } = record.decision;
    const decision = { ...record.decision, candidates: candidates.map(identified), picks: picks.map(identified) };
    put(record.trigger, { ...record, decision, id: 0, completed: false });
    return decisions.get(record.trigger)!;
  };
  return {
    list: async () => [...decisions.values()],
    save,
    async saveExclusively(decide) {
      const record = await decide(provider);
      // Counting the day's extra requests costs calls, so it is done only once a decision turns out to need it.
      const isOutdated = record.goal.isExtra && (await facts.workloads.readExtraRequests());
      return save(isOutdated ? await decide(provider) : record);
    },
    complete: async (decision) => put(decision.trigger, { ...decision, completed: true }),
    discard: async ({ trigger }) => put(trigger, undefined),
  };
}

/** The engine numbers a follow-up by counting the earlier ones, and a header leaves out those that said nothing new. */
function placeholdersFor(decisions: readonly LoggedDecision[]): LoggedDecision[] {
  const last = Math.max(0, ...decisions.map(({ trigger }) => Number.parseInt(trigger.split(FOLLOW_UP)[1] ?? "0", 10)));
  const empty = { mode: "answer", goal: { kind: "fill" }, madeAt: 0, id: 0, completed: true } as const;
  return Array.from({ length: last }, (_, position) => `${FOLLOW_UP}${position + 1}`)
    .filter((trigger) => decisions.every((decision) => decision.trigger !== trigger))
    .map((trigger) => ({ ...empty, trigger, decision: emptyDecision() }));
}
