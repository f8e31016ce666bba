// What a person would conclude from a pull request's page on the stand-in. It shares no code with the review state, and
// orders events by their ids, so it also knows the order of those that fall in one second.

import { DAY } from "../../src/history/time.js";
import type { PullHandle } from "../../stand-in/index.js";
import { GROUPS, WRITERS } from "./generate.js";
import type { Stage } from "./stage.js";

export interface Happening {
  id: number;
  at: number;
  by: string;
  /** `asked`, `unasked`, `review`, `dismissed`, `comment`, `work`, `rebase`, `bot`, or the name of a timeline event. */
  kind: string;
  /** The reviewer whom it is about. */
  who?: string;
  /** For a review: as it was submitted. */
  verdict?: string;
  isDismissed?: boolean;
  /** For a command. */
  isRefused?: boolean;
  body?: string;
}

export interface Need {
  name: string;
  members: string[];
  approvals: number;
}

const KINDS = {
  ReviewRequestedEvent: "asked",
  ReviewRequestRemovedEvent: "unasked",
  ReviewDismissedEvent: "dismissed",
};

export const isPerson = (login: string): boolean => !login.endsWith("[bot]");

/** Returns the weekdays between two times, with fractions, leaving out those for which `counts` is false. */
export function weekdaysBetween(from: number, to: number, counts = (_day: number) => true): number {
  let days = 0;
  for (let day = Math.floor(from / DAY) * DAY; day < to; day += DAY) {
    const isWeekday = new Date(day).getUTCDay() % 6 !== 0;
    if (isWeekday && counts(day)) days += (Math.min(to, day + DAY) - Math.max(from, day)) / DAY;
  }
  return days;
}

export function isAway({ absences, clock }: Stage, who: string, at = clock.now): boolean {
  return absences.some(({ login, from, to }) => login === who && from <= at && at < to);
}

/** Whether the person is away, and will miss more than two more working days. */
export function isLongAway(stage: Stage, who: string): boolean {
  const { now } = stage.clock;
  if (!isAway(stage, who)) return false;
  let back = Math.floor(now / DAY) * DAY;
  while (isAway(stage, who, back) || weekdaysBetween(back, back + DAY) === 0) back += DAY;
  return weekdaysBetween(now, back) > 2;
}

export class PullFacts {
  readonly events: Happening[];
  readonly author: string;

  /** With `before`, these are the facts as they were before the event with that id. */
  constructor(
    readonly stage: Stage,
    readonly pull: PullHandle,
    readonly bot: string,
    before = Infinity,
  ) {
    const { timeline, reviews, comments, author } = pull.state;
    this.author = author.login;
    const dismissalOf = (review) => timeline.find((event) => event.review === review);
    const events: Happening[] = [
      ...timeline.map(({ id, at, actor, kind, reviewer, review, label, previousState }) => ({
        ...{ id, at, by: actor.login, kind: KINDS[kind] ?? kind, body: label, verdict: previousState },
        who: reviewer?.login ?? reviewer?.slug ?? review?.author.login,
      })),
      ...reviews.map((review) => ({
        ...{ id: review.id, at: review.submittedAt!, by: review.author.login, who: review.author.login },
        ...{ kind: "review", body: review.body, isDismissed: review.state === "dismissed" },
        verdict: dismissalOf(review)?.previousState ?? review.state,
      })),
      ...comments.map(({ id, createdAt: at, author, body, reactions }) => ({
        ...{ id, at, by: author.login, kind: "comment", body },
        isRefused: reactions.some(({ content }) => content === "confused"),
      })),
      ...stage.unrecorded.filter((event) => event.pull === pull),
    ];
    this.events = events.filter(({ id }) => id < before).sort((first, second) => first.id - second.id);
  }

  last(test: (event: Happening) => unknown): Happening | undefined {
    return this.events.findLast(test);
  }

  about(who: string, ...kinds: string[]): Happening[] {
    return this.events.filter((event) => event.who === who && kinds.includes(event.kind));
  }

  get activeAt(): number {
    const { createdAt, commits } = this.pull.state;
    const updates = commits.filter(({ merged }) => merged).map(({ at }) => at);
    return Math.max(createdAt, this.last(({ by }) => isPerson(by))?.at ?? 0, ...updates);
  }

  /** Whether it is in a condition in which the bot may notify anybody unasked. */
  get isLive(): boolean {
    const { closedAt, draft, labels, inMergeQueue } = this.pull.state;
    return closedAt === undefined && !draft && !labels.includes("hold") && !inMergeQueue;
  }

  get isAbandoned(): boolean {
    return this.activeAt < this.stage.clock.now - 60 * DAY;
  }

  /** The writers who are still here, apart from the author. */
  get colleagues(): string[] {
    return WRITERS.filter((who) => who !== this.author && !this.stage.left.has(who));
  }

  /** Returns the person's latest approval or change request, unless it was dismissed. */
  verdictOf(who: string): Happening | undefined {
    const latest = this.about(who, "review").findLast(({ verdict }) => verdict !== "commented");
    return latest?.isDismissed ? undefined : latest;
  }

  get approvers(): string[] {
    // The approval of someone who was asked and has since left stands, unless the branch's rules demand write access.
    const { left, story } = this.stage;
    const former = story.branch.approvals > 0 ? [] : [...left].filter((who) => this.about(who, "asked").length > 0);
    return [...this.colleagues, ...former].filter((who) => this.verdictOf(who)?.verdict === "approved");
  }

  get blockers(): string[] {
    return this.colleagues.filter((who) => this.verdictOf(who)?.verdict === "changes_requested");
  }

  pushAfter({ id }: Happening): Happening | undefined {
    return this.events.find((event) => event.id > id && (event.kind === "work" || event.kind === "rebase"));
  }

  /** Returns how the person was taken off, or took themselves off, unless they have been asked or given a verdict since. */
  exitOf(who: string): Happening | undefined {
    const latest = this.last(
      (event) =>
        (event.who === who && ["asked", "unasked", "replaced"].includes(event.kind)) ||
        (event.kind === "review" && event.by === who && event.verdict !== "commented") ||
        this.isDecline(event, who),
    );
    return latest?.kind === "asked" || latest?.kind === "review" ? undefined : latest;
  }

  isDecline({ by, body, isRefused }: Happening, who: string): boolean {
    return by === who && !isRefused && body === "/reviewgraph decline";
  }

  get botText(): string {
    return this.pull.comments.flatMap(({ author, body }) => (author === this.bot ? body : [])).join("\n");
  }

  /** Those whose change request the author has answered neither by a push nor by asking them again. */
  get unanswered(): string[] {
    return this.blockers.filter((who) => {
      const latest = this.about(who, "review").findLast(({ verdict, body }) => verdict !== "commented" || body)!;
      return !this.pushAfter(latest) && !this.about(who, "asked").some(({ id }) => id > latest.id);
    });
  }

  /** Whether a change request awaits the author, from someone who has not stepped down since. */
  get isAuthorsTurn(): boolean {
    return this.unanswered.some((who) => !this.exitOf(who));
  }

  /** The author may also still be working on what someone asked for who has since left. */
  get mayBeAuthorsTurn(): boolean {
    const wantsChanges = (who: string): boolean => {
      const verdict = this.verdictOf(who);
      return verdict?.verdict === "changes_requested" && !this.pushAfter(this.about(who, "review").at(-1)!);
    };
    return this.isAuthorsTurn || [...this.stage.left].some(wantsChanges);
  }

  /** Whether the branch's rules want an approval after the last push, and there is none. */
  get lacksLastApproval(): boolean {
    const push = this.last(({ kind }) => kind === "work" || kind === "bot");
    return this.stage.story.branch.lastPush && !this.approvers.some((who) => this.verdictOf(who)!.id > (push?.id ?? 0));
  }

  /** What the config, the branch's rules and the requested teams call for. The first is the count. */
  get needs(): Need[] {
    const { settings, story } = this.stage;
    const { labels, files } = this.pull.state;
    const changes = (folder: string): boolean => files.some(({ path }) => path.startsWith(folder));
    const isAsked = (slug: string): number => Number(this.about(slug, "asked", "unasked").at(-1)?.kind === "asked");
    const approvals = {
      security: Number(labels.includes("security")),
      auth: Math.max(isAsked("auth"), Number(story.branch.codeOwners && changes("auth/"))),
      data: Math.max(isAsked("data"), changes("db/") ? story.branch.dataApprovals : 0),
    };
    return [
      { name: "the count", members: WRITERS, approvals: Math.max(settings.count, story.branch.approvals) },
      ...Object.keys(GROUPS).map((name) => ({
        name,
        members: GROUPS[name].filter((who) => name === "security" || !this.stage.left.has(who)),
        approvals: approvals[name],
      })),
    ];
  }

  get unmet(): Need[] {
    const { approvers } = this;
    return this.needs.filter(
      ({ members, approvals }) => members.filter((who) => approvers.includes(who)).length < approvals,
    );
  }

  get canMerge(): boolean {
    return this.unmet.length === 0 && this.blockers.length === 0 && !this.lacksLastApproval;
  }

  /** Whether it can merge, and no code owner who was asked still owes a review that GitHub does not demand. */
  get isDone(): boolean {
    const isOwned = this.pull.state.files.some(({ path }) => path.startsWith("auth/"));
    const wantsOwner = isOwned && !GROUPS.auth.some((who) => this.approvers.includes(who));
    return this.canMerge && !(wantsOwner && GROUPS.auth.some((who) => this.about(who, "asked", "review").length > 0));
  }

  /** Whether the person is requested, or has begun a review and not stepped down. */
  isOnIt(who: string): boolean {
    if (this.pull.requested.includes(who)) return true;
    const hasBegun =
      this.about(who, "asked").length > 0 || this.about(who, "review").some(({ verdict }) => verdict !== "commented");
    return hasBegun && !this.exitOf(who);
  }
}
