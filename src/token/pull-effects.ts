// Makes a token's writes to one pull request, and lists each in the run's `steps`. A dry run only lists them.

import { isDeepStrictEqual } from "node:util";
import type { PullContext, PullEffects } from "../engine/pull-context.js";
import { restName } from "../github/client/client.js";
import { type Reviewers, reviewerEffects } from "../github/review-requests.js";
import { isBot } from "../history/people.js";
import type { Login } from "../history/types.js";
import type { Comments } from "./comments.js";
import type { RunDecisions } from "./decision-log.js";
import type { Session } from "./session.js";

/** One write to GitHub. In a dry run, it is a write that would have been made. */
export type Write =
  | ({ kind: "request" } & Reviewers)
  | { kind: "remove" | "assign"; people: readonly Login[] }
  | { kind: "comment"; text: string };

/** What one run has done to a pull request. It is kept between looks, so that a retry can finish what was begun. */
export interface Run extends RunDecisions {
  isDry: boolean;
  /** How many more times the run may look again because the reviewers have changed. */
  looksLeft: number;
  steps: Write[];
}

/** Thrown if the reviewers changed while the history was being read. The run then looks again, and decides afresh. */
export class ReviewersChanged extends Error {}

export function tokenEffects(session: Session, context: PullContext, run: Run, comments: Comments): PullEffects {
  const address = { ...session.repository, number: context.pull.number };
  const real = run.isDry ? undefined : reviewerEffects(session.client, address);
  let isChecked = false;
  return {
    async request(wanted) {
      const { requested, requestedTeams } = context.pull;
      if (real && !isChecked && run.looksLeft > 0) {
        const { people } = await readRequested(session, address.number);
        const persons = (logins: readonly Login[]): Login[] => logins.filter((login) => !isBot(login)).sort();
        isChecked = isDeepStrictEqual(persons(people), persons(requested));
        if (!isChecked) {
          run.looksLeft--;
          throw new ReviewersChanged();
        }
      }
      // The decision is saved before the request, so that the next run can finish it if this one is cancelled.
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
