// The endpoints for what is waiting, and for each person's load.

import { z } from "zod";
import { fullName } from "../../github/client/client.js";
import { nameKey } from "../../history/people.js";
import { countOpenReviews, readRequests } from "../pages/load.js";
import { partOf, readQueueOf, readWaiting, withWords } from "../pages/open-work.js";
import { pullUrl } from "../pages/page.js";
import { findTeam, groupByTeam } from "../pages/teams/teams.js";
import { findColleague } from "./absences.js";
import {
  defineEndpoint,
  type Endpoint,
  isoTime,
  listSchema,
  nameSchema,
  PAGING,
  pageOf,
  refusal,
  repositoryOf,
  timeSchema,
} from "./endpoint.js";

const waitingSchema = z.object({
  repository: z.string().describe("Such as acme/api."),
  number: z.int(),
  title: z.string(),
  url: z.string().describe("The pull request on GitHub."),
  author: z.string(),
  urgent: z.boolean(),
  turn: z
    .enum(["reviewers", "author", "unassigned"])
    .describe("Whose turn it is. `unassigned` means that the pull request has no reviewer who can answer."),
  since: timeSchema.describe("When that turn began."),
  reviewers: z.array(z.string()).describe("The logins of the people whose turn it is."),
  teams: z
    .array(z.string())
    .describe("The slugs of the teams that it waits for, where no single member has been asked."),
  why: z.string().describe("Why it waits, in sentences."),
  nextStep: z.string().describe("What happens next, in sentences."),
});

export const waitingEndpoint: Endpoint = defineEndpoint({
  name: "listWaiting",
  method: "get",
  path: "/orgs/:owner/waiting",
  summary: "Lists the open pull requests that still need review. Urgent ones come first, and then the longest wait.",
  query: z.strictObject({
    list: z
      .enum(["reviewer", "author", "dormant", "all"])
      .default("reviewer")
      .describe(
        "`reviewer` lists the pull requests that wait for a reviewer or have none, `author` those that wait for their author, and `dormant` those on which nothing has happened for 90 days.",
      ),
    repository: nameSchema.optional().describe("Lists only this repository's pull requests."),
    team: nameSchema.optional().describe("Lists only the pull requests that wait for this team or one of its members."),
    reviewer: nameSchema.optional().describe("Lists only the pull requests in this person's queue."),
    ...PAGING,
  }),
  response: listSchema(waitingSchema),
  async handle(request) {
    const { services, owner, query } = request;
    const now = services.clock();
    const repositories = query.repository ? [repositoryOf(owner, query.repository)] : owner.repositories;
    const team = query.team && (await findTeam(services, owner, query.team));
    if (query.team && !team) throw refusal(404, `${owner.login} has no visible team called ${query.team}.`);
    const person = query.reviewer && (await findColleague(services, owner, query.reviewer));
    const queue = person && (await readQueueOf(services, repositories, person.login));
    let pulls = queue
      ? [...queue.forThem, ...queue.lapsed, ...queue.forOthers]
      : await readWaiting(services, repositories);
    if (team) pulls = groupByTeam([team], pulls).get(team)!;
    const page = pageOf(
      request,
      pulls.filter((pull) => query.list === "all" || partOf(pull, now) === query.list),
    );
    const items = (await withWords(services, [owner], page.items)).map(({ repository, state, words, ...pull }) => {
      const isPerson = (name: string): boolean => state.reviewers.some(({ login }) => login === name);
      return {
        ...pull,
        repository: fullName(repository),
        url: pullUrl(repository, pull.number),
        urgent: state.isUrgent,
        turn: state.turn as Exclude<typeof state.turn, "nobody">,
        since: isoTime(pull.since),
        reviewers: words.waitsFor.filter(isPerson),
        teams: words.waitsFor.filter((name) => !isPerson(name)),
        why: words.why.join(" "),
        nextStep: words.next.join(" "),
      };
    });
    return { ...page, items };
  },
});

const loadSchema = z.object({
  login: z.string(),
  openReviews: z.int().describe("How many pull requests wait for this person's review."),
  requests: z.int().describe("How many pull requests anybody asked them to review in the last 30 days."),
  previousRequests: z.int().describe("The same for the 30 days before."),
});

export const loadEndpoint: Endpoint = defineEndpoint({
  name: "listLoad",
  method: "get",
  path: "/orgs/:owner/load",
  summary: "Lists the load of everyone who has lately written or reviewed, in order of login.",
  query: z.strictObject({ repository: nameSchema.optional().describe("Counts only this repository."), ...PAGING }),
  response: listSchema(loadSchema),
  async handle(request) {
    const { services, owner, query } = request;
    const repositories = query.repository ? [repositoryOf(owner, query.repository)] : owner.repositories;
    const [requests, waiting] = await Promise.all([
      readRequests(services, repositories),
      readWaiting(services, repositories),
    ]);
    const open = countOpenReviews(waiting, services.clock());
    const counts = new Map(requests.map((each) => [each.login, each]));
    const logins = [...new Set([...counts.keys(), ...open.keys()])].sort((first, second) =>
      nameKey(first) < nameKey(second) ? -1 : 1,
    );
    return pageOf(
      request,
      logins.map((login) => ({
        login,
        openReviews: open.get(login) ?? 0,
        requests: counts.get(login)?.latest ?? 0,
        previousRequests: counts.get(login)?.previous ?? 0,
      })),
    );
  },
});
