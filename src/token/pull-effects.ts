// A token's writes to one pull request. Each is noted as a step, and a dry run does only that.

import { isDeepStrictEqual } from "node:util";
import type { PullContext, PullEffects } from "../engine/pull-context.js";
import { restName } from "../github/client/client.js";
import { createComment, deleteOwnComment, updateComment } from "../github/comments.js";
import { type PullName, type Reviewers, reviewerEffects } from "../github/review-requests.js";
import { readThread } from "../github/thread.js";
import { isBot } from "../history/people.js";
import type { Login } from "../history/types.js";
import { DEFAULT_CONFIG } from "../policy/config/schema.js";
import { repositoryAudience } from "../policy/output/audience.js";
import type { DecisionRecord } from "../policy/review-state/decision-log.js";
import { isReminder } from "../policy/review-state/decision-log.js";
import { commentBody, type OwnComment, ownComments } from "./comment-header.js";
import { isInferred, type RunDecisions } from "./decision-log.js";
import type { Session } from "./session.js";

/** One write, made or only planned. */
export type Step =
  | ({ kind: "request" } & Reviewers)
  | { kind: "remove" | "assign"; people: readonly Login[] }
  | { kind: "comment"; text: string };

/** What one run has done to a pull request. It outlives each look at it, so that a retry finishes what was begun. */
export interface Run extends RunDecisions {
  isDry: boolean;
  /** How many more times the plan may be given up for a newer one. */
  replansLeft: number;
  steps: Step[];
}

/** The reviewers changed while the history was being read, so the plan must be made again. */
export class PlanOutdated extends Error {}

interface EffectsSource {
  session: Session;
  context: Omit<PullContext, "effects">;
  address: PullName;
  run: Run;
  comments: OwnComment[];
}

export function tokenEffects(source: EffectsSource): PullEffects {
  const { session, context, address, run } = source;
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
      if (await ensureComment(source, slot, text)) run.steps.push({ kind: "comment", text });
    },
  };
}

/** Returns whether it wrote, or would. */
async function ensureComment(source: EffectsSource, slot: string, text: string): Promise<boolean> {
  const { session, context, address, run } = source;
  const { client, viewer, reporter } = session;
  const all = await context.log.list();
  const decisions = all.filter((record) => slotOf(record) === slot);
  const existing = source.comments.find((comment) => comment.slot === slot);
  // Picks that only the timeline knows of had a comment, which someone deleted.
  const isDeleted = !existing && decisions.some((record) => record.completed && isInferred(record));
  if (existing?.text === text || isDeleted) return false;
  if (run.isDry) return true;

  const { directory } = await context.facts.people(context.pull);
  const audience = repositoryAudience(context, context.config ?? DEFAULT_CONFIG, directory);
  const body = commentBody(slot, text, decisions, audience);
  if (existing) {
    existing.text = text;
    return updateComment(client, address, existing.id, body);
  }
  const id = await createComment(client, address, body);
  if (id === undefined) {
    reporter.note(`GitHub refused a comment on #${address.number}: it is locked, or the token may not write.`);
    return false;
  }
  // Runs that overlap each post one. All of them see the same oldest, and that one stands.
  const posted = ownComments(await readThread(client, address), viewer).filter((comment) => comment.slot === slot);
  const oldest = posted[0] ?? { id, slot, text, decisions };
  if (oldest.id !== id) await deleteOwnComment(client, address, id);
  source.comments.push(oldest);
  return true;
}

/** The comment whose header keeps a decision. */
function slotOf({ trigger, mode, goal }: DecisionRecord): string | undefined {
  if (mode === "answer") return undefined;
  return isReminder(goal) ? trigger : "picks";
}

export async function readRequested({ client, repository }: Session, number: number): Promise<Reviewers> {
  const { data } = await client.rest.pulls.get({ ...restName(repository), pull_number: number });
  return {
    people: data.requested_reviewers?.map(({ login }) => login) ?? [],
    teams: data.requested_teams?.map(({ slug }) => slug) ?? [],
  };
}
