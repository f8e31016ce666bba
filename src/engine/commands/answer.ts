import { nameKey } from "../../history/people.js";
import type { Config } from "../../policy/config/schema.js";
import { MAX_REVIEWERS } from "../../policy/config/values.js";
import { explainPerson } from "../../policy/decide.js";
import type { Considered, Goal } from "../../policy/types.js";
import { completeDecision, saveDecision } from "../../store/decisions.js";
import { suggestionsReply, whyReply } from "../messages/rankings.js";
import { REFUSALS } from "../messages/replies.js";
import { decisionsOn } from "../past-rounds.js";
import { mergeTries } from "../retries.js";
import { ReviewerSelection } from "../reviewer-selection.js";
import { findSkip } from "../skipping.js";
import { type Call, type Outcome, refusal } from "./call.js";
import { discretionFor } from "./discretion.js";
import type { Selection } from "./parse.js";

const USUAL_ROWS = 5;
const MOST_ROWS = 10;

export async function answerSuggest({ context, occasion }: Call, config: Config, wanted: Selection): Promise<Outcome> {
  const { services, repository, pull } = context;
  const { sql } = services.database;
  const count = Math.min(wanted.count ?? USUAL_ROWS, MOST_ROWS);
  const goal: Goal = { kind: "command", count, team: wanted.team };
  const discretion = await discretionFor(context, config);
  // A secret team that is named directly is taken for one that does not exist.
  const { team } = wanted;
  if (team && Object.hasOwn(config.teams, team) && discretion.mustNotList([team])) return refusal(REFUSALS.unlistable);
  const selection = await ReviewerSelection.begin(context, { ...discretion.config, maxReviewers: MAX_REVIEWERS });
  // People who are already requested keep their row, so that the table shows where they stand.
  const removed = selection.reviewers.removed.filter((login) => !pull.requested.includes(login));
  selection.reviewers = { ...selection.reviewers, requested: [], removed };
  const decision = await selection.preview(goal);
  const available = decision.candidates.filter(({ exclusion }) => !exclusion);
  const { id } = await saveDecision(sql, repository.installationId, {
    repositoryId: repository.id,
    number: pull.number,
    occasion,
    mode: "answer",
    goal,
    madeAt: services.clock(),
    decision: mergeTries(undefined, { ...decision, picks: [], teamPicks: [], assignees: [] }),
  });
  await completeDecision(sql, id);
  return {
    reply: suggestionsReply({ ...decision, candidates: available.slice(0, count) }, pull.requested, context),
  };
}

export async function answerWhy({ context }: Call, config: Config, login: string): Promise<Outcome> {
  const { services } = context;
  const { sql } = services.database;
  const isThem = (other: { login: string }): boolean => nameKey(other.login) === login;
  const discretion = await discretionFor(context, config);
  const selection = await ReviewerSelection.begin(context, discretion.config);
  await selection.checkStatus([...selection.directory.access.keys()].filter((other) => isThem({ login: other })));
  const person: Considered = explainPerson(await selection.input(sql, { kind: "command" }), login);
  const rounds = (await decisionsOn(context)).filter(({ mode }) => mode === "request" || mode === "suggest");
  return {
    reply: whyReply(
      {
        person,
        basis: rounds.flatMap(({ decision }) => decision.picks).findLast(isThem)?.basis,
        passedOverForLoad: rounds.at(-1)?.decision.candidates.find(isThem)?.passedOverForLoad ?? false,
        skip: rounds.length === 0 ? await findSkip(context, config) : undefined,
        hidesConfigReasons: discretion.hidesConfigReasons,
      },
      context,
    ),
  };
}
