// One pull request's decision log, put together from the comments' headers, the cached notes and this run. Only the
// picks in this log are the bot's own. Any other request counts as a person's choice, even if it comes from the same
// account, because all workflows share that account.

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

/** The decisions that this run has made. They are kept when it looks at the pull request again. */
export interface RunDecisions {
  decisions: LoggedDecision[];
}

const FOLLOW_UP = "follow-up:";

/**
 * Returns a key for a decision. It includes the time, since overlapping runs can give two decisions the same trigger.
 */
export function identityOf({ trigger, madeAt }: DecisionRecord): string {
  return `${trigger.split("@")[0]}@${madeAt}`;
}

/**
 * Merges the copies of each decision, and returns them oldest first. A copy in `made` wins, since it is not redacted.
 */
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
  // A public header gives the reason only as "unavailable". If no substitute was found, the reason can be recovered:
  // the bot keeps a reviewer who is away, and removes one who has lost access.
  const withReason = ({ reason, ...rest }: Replacement): Replacement => ({
    ...rest,
    reason: reason === "unavailable" && (rest.stays || rest.vacancy) ? (rest.stays ? "away" : "no-access") : reason,
  });
  const replacements = decision.replacements?.map(withReason);
  return { ...record, decision: { ...decision, replacements }, id: 0, completed: !isPending };
}

/** With a person's token, the bot's requests bear that person's name. This changes `pull` to mark them as the bot's. */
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

/** Returns a decision log that is kept in memory. comments.ts writes it to GitHub. */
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

/**
 * Returns an empty decision for each follow-up that the header dropped. The engine numbers a new follow-up by counting
 * the earlier ones, and would otherwise use a number twice.
 */
function placeholdersFor(decisions: readonly LoggedDecision[]): LoggedDecision[] {
  const last = Math.max(0, ...decisions.map(({ trigger }) => Number.parseInt(trigger.split(FOLLOW_UP)[1] ?? "0", 10)));
  const empty = { mode: "answer", goal: { kind: "fill" }, madeAt: 0, id: 0, completed: true } as const;
  return Array.from({ length: last }, (_, position) => `${FOLLOW_UP}${position + 1}`)
    .filter((trigger) => decisions.every((decision) => decision.trigger !== trigger))
    .map((trigger) => ({ ...empty, trigger, decision: emptyDecision() }));
}
