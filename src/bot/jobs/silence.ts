import { decisionsOn, findBegunRound, standingPicks } from "../../engine/past-rounds.js";
import { ReviewerSelection } from "../../engine/reviewer-selection.js";
import { runRound } from "../../engine/round.js";
import { findSkip } from "../../engine/skipping.js";
import { DAY } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Config } from "../../policy/config/schema.js";
import { workingDaysBetween } from "../../policy/working-time.js";
import { findLastValidConfig } from "../../store/configs.js";
import { type AwaitedPick, listSilentPicks } from "../../store/waiting-pulls.js";
import { type PullContext, readPullContext } from "../pull-context.js";
import type { Services } from "../services.js";
import type { Payloads } from "./catalogue.js";

// Switching the option on must not stir up every pull request that was abandoned long ago.
const OVERDUE_AT_MOST = 5;
const LOOK_BACK = 90 * DAY;
const SILENCE = "silence";

/** The bot's picks who have now been silent for as long as the config allows. */
export async function findOverdue({ database, clock }: Services, repositoryId: number): Promise<AwaitedPick[]> {
  const allowed = (await findLastValidConfig(database.sql, repositoryId))?.replaceAfterWorkingDays;
  if (allowed === undefined) return [];
  const now = clock();
  return (await listSilentPicks(database.sql, repositoryId, now - LOOK_BACK)).filter(({ askedAt }) => {
    const overdue = workingDaysBetween(askedAt, now) - allowed;
    return overdue >= 0 && overdue <= OVERDUE_AT_MOST;
  });
}

export async function replaceSilentReviewers(services: Services, where: Payloads["silence"]): Promise<void> {
  const context = await readPullContext(services, where);
  if (context?.config?.mode !== "request" || context.repository.archived) return;
  const { config } = context;
  const begun = await findBegunRound(context, SILENCE);
  const people = begun ? [] : await silentPicksOn(context, config);
  if (!begun && people.length === 0) return;
  await runRound(context, config, {
    occasion: SILENCE,
    goal: begun?.goal ?? { kind: "replace", people },
    mode: "request",
  });
}

async function silentPicksOn(context: PullContext, config: Config): Promise<Login[]> {
  const { services, repository, pull } = context;
  // Nobody is expected to review a pull request while it is a draft or on hold.
  const readyFor = workingDaysBetween(pull.readyAt, services.clock());
  if (pull.draft || readyFor < (config.replaceAfterWorkingDays ?? Infinity) || (await findSkip(context, config)))
    return [];
  const overdue = (await findOverdue(services, repository.id)).filter(({ number }) => number === pull.number);
  const decisions = await decisionsOn(context);
  const ownPicks = standingPicks(pull, decisions);
  const silent = pull.accounts
    .filter(({ id, login }) => ownPicks.includes(login) && overdue.some(({ personId }) => personId === id))
    .map(({ login }) => login);
  const picks = decisions.flatMap(({ decision }) => decision.picks);
  const forRules = silent.filter((login) => picks.findLast((pick) => pick.login === login)?.basis.kind === "rule");
  return [
    ...(await withSubstitutes(context, config, forRules)),
    ...silent.filter((login) => !forRules.includes(login)),
  ];
}

/** A rule's group must stay represented, so its pick gives way only to another whom a rule picks. */
async function withSubstitutes(context: PullContext, config: Config, people: readonly Login[]): Promise<Login[]> {
  if (people.length === 0) return [];
  const selection = await ReviewerSelection.begin(context, config);
  const replaceable: Login[] = [];
  for (const login of people) {
    const { picks } = await selection.preview({ kind: "replace", people: [...replaceable, login] });
    if (picks.filter(({ basis }) => basis.kind === "rule").length > replaceable.length) replaceable.push(login);
  }
  return replaceable;
}
