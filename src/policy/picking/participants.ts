// Who works in a repository, read from its history, since write access alone often takes in a whole organisation.
import { isBot } from "../../history/people.js";
import { DAY, type Time, YEAR } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { HistoryIndex, IndexView } from "../../ranking/history-index.js";
import { OrderedLists } from "../../ranking/ordered-lists.js";
import type { Query } from "../../ranking/ranker.js";
import { firstRequestedByAuthor, isAgent } from "../authors.js";
import type { Config } from "../config/schema.js";

/** The constants of `presence` and `regularity`. docs/methods/load.md says how they were settled. */
export const ACTIVITY: Record<"halfLife" | "unansweredFactor" | "answerWithin" | "halfRegularAt", number> = {
  /** A review, a pull request or a sighting of someone counts half as much after this long. */
  halfLife: 45 * DAY,
  /** Each unanswered request multiplies a person's presence by this. */
  unansweredFactor: 0.5,
  /** A request counts as unanswered once it is this old. */
  answerWithin: DAY,
  /** Someone with this much recent work is half a regular reviewer. Writing counts, so newcomers are brought in. */
  halfRegularAt: 22,
};
/** Someone who has only ever reviewed here because a bot asked does not work here until they have done so this often. */
const SUBSTITUTE_REVIEWS = 10;

/** What a repository's past year says about one person. */
export interface Participant {
  /** Whether they wrote or reviewed here, other than as an occasional substitute. */
  worksHere: boolean;
  /** From 0 to 1: how much they have been around lately. */
  attendance: number;
  /** From 0 to 1. It is 1 unless they have left requests unanswered since they were last seen. */
  responsiveness: number;
  /** From 0 to 1: how far they are one of the regular reviewers. */
  regularity: number;
}

/** The people who work in a repository, at the time of one query. The query's own pull request is left out. */
export class Participants {
  private readonly log: WorkLog;
  private readonly known = new Map<Login, Participant>();

  constructor(
    index: HistoryIndex,
    private readonly query: Query,
    private readonly config: Pick<Config, "agents">,
  ) {
    this.log = index.view(WorkLog);
  }

  get(login: Login): Participant {
    if (!this.known.has(login)) this.known.set(login, this.measure(login));
    return this.known.get(login)!;
  }

  private measure(login: Login): Participant {
    const { pull, at, context } = this.query;
    const fade = (time: Time): number => Math.exp((-Math.LN2 * Math.max(0, at - time)) / ACTIVITY.halfLife);
    let [work, substituted, unanswered, lastSeen] = [0, 0, 0, -Infinity];
    let [worksHere, writes, wasAskedSince] = [false, false, false];
    // Their latest commit to these files counts as one pull request, which matters where the history is short.
    for (const commit of context.pathCommits ?? []) {
      if (commit.by !== login || commit.at >= at) continue;
      work = Math.max(work, fade(commit.at));
      lastSeen = Math.max(lastSeen, commit.at);
      worksHere = writes = true;
    }
    const events = this.log.byPerson.get(login);
    for (let position = events.length - 1; position >= 0 && events[position]!.time > at - YEAR; position--) {
      const { kind, time, number, firstAskedBy } = events[position]!;
      if (number === pull.number) continue;
      if (kind === "was-asked" || kind === "was-excused") {
        if (time > lastSeen) wasAskedSince = true;
        const isOverdue = kind === "was-asked" && time > lastSeen && time < at - ACTIVITY.answerWithin;
        if (isOverdue && !(firstAskedBy && isAgent(this.config, firstAskedBy))) unanswered++;
        continue;
      }
      if (time > lastSeen) lastSeen = time;
      if (kind === "commented") continue;
      work += fade(time);
      if (kind === "wrote") writes = true;
      if (kind !== "reviewed-for-bot" || ++substituted >= SUBSTITUTE_REVIEWS) worksHere = true;
    }
    // Once a bot chooses the reviewers, whoever is not asked is idle by the bot's doing. So they stay as regular as they
    // were, or they would fade out of the rotation for good.
    const botSince = this.log.botRequests.get(ANYONE)[0]?.time ?? at;
    const pause = wasAskedSince ? 1 : fade(Math.max(lastSeen, botSince, at - YEAR));
    const habit = work / pause;
    const around = ((fade(lastSeen) / pause) * habit) / (habit + 1);
    return {
      worksHere,
      // An author who goes quiet may have left. Someone who only reviews has no reason to be seen until they are asked.
      attendance: writes ? (fade(lastSeen) * work) / (work + 1) : around,
      responsiveness: ACTIVITY.unansweredFactor ** unanswered,
      regularity: (around * habit ** 2) / (habit ** 2 + ACTIVITY.halfRegularAt ** 2),
    };
  }
}

/** In this order at equal times, so that a request comes before its answer. */
const KINDS = ["was-asked", "was-excused", "wrote", "reviewed", "reviewed-for-bot", "commented"] as const;

interface Work {
  kind: (typeof KINDS)[number];
  login: Login;
  time: Time;
  number: number;
  /** The author, if this is the first person whom they requested. An agent's prompter owes it no answer. */
  firstAskedBy?: Login;
}

const ANYONE = "";

const inOrder = (first: Work, second: Work): number =>
  first.time - second.time || KINDS.indexOf(first.kind) - KINDS.indexOf(second.kind) || first.number - second.number;

/** When each person wrote a pull request, and when they last reviewed, commented on, or were asked to review each. */
export class WorkLog implements IndexView {
  readonly byPerson: OrderedLists<Work> = new OrderedLists(inOrder);
  /** The requests that a bot made on other people's pull requests, all under the key `ANYONE`. */
  readonly botRequests: OrderedLists<Work> = new OrderedLists(inOrder);

  apply(pull: PullRequest, previous: PullRequest | undefined): void {
    for (const work of previous ? workOn(previous) : []) this.byPerson.remove(work.login, work);
    for (const work of workOn(pull)) this.byPerson.add(work.login, work);
    for (const work of previous ? askedByBot(previous) : []) this.botRequests.remove(ANYONE, work);
    for (const work of askedByBot(pull)) this.botRequests.add(ANYONE, work);
  }
}

/** Returns the first request that a bot made on a pull request that is not its own, if there is one. */
function askedByBot({ number, author, requests = [] }: PullRequest): Work[] {
  const request = requests.find(({ by }) => by !== author && isBot(by));
  return request ? [{ kind: "was-asked", login: request.reviewer, time: request.at, number }] : [];
}

function workOn(pull: PullRequest): Work[] {
  const { number, author, createdAt, closedAt = Infinity, requests = [] } = pull;
  const works: Work[] = [{ kind: "wrote", login: author, time: createdAt, number }];
  const add = (kind: Work["kind"], login: Login, time: Time): void => {
    const known = works.find((work) => work.login === login && work.kind === kind);
    if (known) known.time = Math.max(known.time, time);
    else works.push({ kind, login, time, number });
  };
  for (const { by, at } of pull.reviews) {
    const isForBot = requests.some((request) => request.reviewer === by && isBot(request.by));
    add(isForBot ? "reviewed-for-bot" : "reviewed", by, at);
  }
  for (const { by, at } of pull.comments) add("commented", by, at);
  for (const { by, at } of pull.reviewComments) add("commented", by, at);
  for (const { reviewer, at, removedAt } of requests) {
    // A request needs no answer if it was withdrawn, or if the pull request closed before an answer was due.
    const needsAnswer = removedAt === undefined && closedAt - at >= ACTIVITY.answerWithin;
    add(needsAnswer ? "was-asked" : "was-excused", reviewer, at);
  }
  const first = firstRequestedByAuthor(pull);
  for (const work of works) if (work.kind === "was-asked" && work.login === first) work.firstAskedBy = author;
  return works;
}
