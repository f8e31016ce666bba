// A token's writes to one pull request. Each is noted as a step, and a dry run does only that.

import { isDeepStrictEqual } from "node:util";
import type { PullContext, PullEffects } from "../engine/pull-context.js";
import { restName } from "../github/client/client.js";
import { type Reviewers, reviewerEffects } from "../github/review-requests.js";
import { isBot } from "../history/people.js";
import type { Login } from "../history/types.js";
import type { Comments } from "./comments.js";
import type { RunDecisions } from "./decision-log.js";
import type { Session } from "./session.js";

/** One write, made or only planned. */
export type Write =
  | ({ kind: "request" } & Reviewers)
  | { kind: "remove" | "assign"; people: readonly Login[] }
  | { kind: "comment"; text: string };

/** What one run has done to a pull request. It outlives each look at it, so that a retry finishes what was begun. */
export interface Run extends RunDecisions {
  isDry: boolean;
  /** How many more times the plan may be given up for a newer one. */
  replansLeft: number;
  steps: Write[];
}

/** The reviewers changed while the history was being read, so the plan must be made again. */
export class PlanOutdated extends Error {}

export function tokenEffects(session: Session, context: PullContext, run: Run, comments: Comments): PullEffects {
  const address = { ...session.repository, number: context.pull.number };
  const real = run.isDry ? undefined : reviewerEffects(session.client, address);
  let isChecked = false;
  return {
    async request(wanted) {
      const { requested, requestedTeams } = context.pull;
      if (real && !isChecked && run.replansLeft > 0) {
        const { people } = await readRequested(session, address.number);
        const persons = (logins: readonly Login[]): Login[] => logins.filter((login) => !isBot(login)).sort();
        isChecked = isDeepStrictEqual(persons(people), persons(requested));
        if (!isChecked) {
          run.replansLeft--;
          throw new PlanOutdated();
        }
      }
      // The next run can then finish the decision if this one is cancelled.
      await comments.saveLog();
      const planned = { people: [...requested, ...wanted.people], teams: [...requestedTeams, ...wanted.teams] };
      const answer = (await real?.request(wanted)) ?? { standing: planned, rejected: [] };
      const people = wanted.people.filter((login) => answer.standing?.people.includes(login));
      const teams = wanted.teams.filter((slug) => answer.standing?.teams.includes(slug));
      if (people.length + teams.length > 0) run.steps.push({ kind: "request", people, teams });
      return answer;
    },
    async remove(people) {
      await real?.remove(people);
      if (people.length > 0) run.steps.push({ kind: "remove", people });
    },
    async assign(wanted) {
      const people = wanted.filter((login) => !context.pull.assignees.includes(login));
      await real?.assign(people);
      if (people.length > 0) run.steps.push({ kind: "assign", people });
    },
    async comment(slot, text) {
      if (await comments.ensure(slot, text)) run.steps.push({ kind: "comment", text });
    },
  };
}

export async function readRequested({ client, repository }: Session, number: number): Promise<Reviewers> {
  const { data } = await client.rest.pulls.get({ ...restName(repository), pull_number: number });
  return {
    people: data.requested_reviewers?.map(({ login }) => login) ?? [],
    teams: data.requested_teams?.map(({ slug }) => slug) ?? [],
  };
}
