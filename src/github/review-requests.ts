import type { Login } from "../history/types.js";
import { accountOf } from "./accounts.js";
import { type Client, type RepositoryName, restName, unless } from "./client/client.js";

export interface PullName extends RepositoryName {
  number: number;
}

export interface Reviewers {
  people: readonly Login[];
  teams: readonly string[];
}

export interface RequestAnswer {
  /**
   * Everyone who is requested now; missing if no call succeeded. GitHub can answer with success and yet leave out a
   * name that we sent, or drop an earlier reviewer.
   */
  standing?: Reviewers;
  /** The people whom GitHub refused outright. */
  rejected: readonly Login[];
}

const MAX_BATCH = 15;

export interface ReviewerEffects {
  request(reviewers: Reviewers): Promise<RequestAnswer>;
  remove(people: readonly Login[]): Promise<void>;
  assign(people: readonly Login[]): Promise<void>;
}

export function reviewerEffects(client: Client, pull: PullName): ReviewerEffects {
  return {
    request: (reviewers) => requestReviewers(client, pull, reviewers),
    remove: (people) => removeReviewers(client, pull, people),
    assign: (people) => addAssignees(client, pull, people),
  };
}

async function requestReviewers(client: Client, pull: PullName, wanted: Reviewers): Promise<RequestAnswer> {
  const { people, teams } = wanted;
  const size = people.length + teams.length;
  if (size === 0) return { rejected: [] };
  const parameters = {
    ...restName(pull),
    pull_number: pull.number,
    reviewers: [...people],
    team_reviewers: [...teams],
  };
  const answer = size <= MAX_BATCH ? await unless([422], client.rest.pulls.requestReviewers(parameters)) : undefined;
  if (answer) {
    const { requested_reviewers, requested_teams } = answer.data;
    const asSent = (login: Login): Login => people.find((sent) => sent.toLowerCase() === login.toLowerCase()) ?? login;
    const logins = (requested_reviewers ?? []).flatMap((user) => accountOf(user)?.login ?? []);
    return {
      standing: { people: logins.map(asSent), teams: requested_teams?.map(({ slug }) => slug) ?? [] },
      rejected: [],
    };
  }
  if (size === 1) return { rejected: people };
  // One bad name fails a whole batch, so we ask for each reviewer separately.
  const answers: RequestAnswer[] = [];
  for (const login of people) answers.push(await requestReviewers(client, pull, { people: [login], teams: [] }));
  for (const slug of teams) answers.push(await requestReviewers(client, pull, { people: [], teams: [slug] }));
  return {
    standing: answers.findLast(({ standing }) => standing)?.standing,
    rejected: answers.flatMap(({ rejected }) => rejected),
  };
}

async function removeReviewers(client: Client, pull: PullName, people: readonly Login[]): Promise<void> {
  if (people.length === 0) return;
  const parameters = { ...restName(pull), pull_number: pull.number, reviewers: [...people] };
  await unless([422], client.rest.pulls.removeRequestedReviewers(parameters));
}

/** GitHub ignores anyone who is assigned already. */
async function addAssignees(client: Client, pull: PullName, people: readonly Login[]): Promise<void> {
  if (people.length === 0) return;
  const parameters = { ...restName(pull), issue_number: pull.number, assignees: [...people] };
  await unless([403, 422], client.rest.issues.addAssignees(parameters));
}
