// The bot's four promises, judged from what the stand-in saw:
//
// 1. Nothing is stranded.
// 2. Nobody is notified twice for one cause, the limits hold, and a person's choice is never undone.
// 3. Evaluating again changes nothing. (The tests also compare a story with and without lost deliveries.)
// 4. The waiting list agrees with the pull requests.

import { DAY, HOUR } from "../../src/history/time.js";
import { mentionsIn } from "../../stand-in/actions/notify.js";
import type { PullHandle } from "../../stand-in/index.js";
import { GROUPS, WRITERS } from "./generate.js";
import { type Happening, isAway, isLongAway, isPerson, PullFacts, weekdaysBetween } from "./pull-facts.js";
import type { Stage } from "./stage.js";

export interface WaitingRow {
  number: number;
  turn: "reviewers" | "author" | "unassigned";
  /** Logins and team slugs. */
  waitsFor: string[];
  /** The reasons and the next step. */
  words: string;
}

const EXTRAS_A_DAY = 5;
const SAYS_WHY = /Nobody (else )?can be asked|Nobody was asked|allows no more|as approvals arrive|nobody else to ask/;
const PRIVATE_REASONS = /\baway\b|lost access|busy|at their limit|today's limit/;

function must(condition: unknown, complaint: string): asserts condition {
  if (!condition) throw new Error(complaint);
}

export class Judge {
  /** How often each situation came up, so that a test can tell that its checks had something to judge. */
  readonly seen: Record<string, number> = {};
  /** The id of the last event on each pull request that has been judged. */
  private readonly judgedUpTo = new Map<PullHandle, number>();
  /** Every request of the bot's. `isExtra` is set where it surely counts towards the five a day. */
  private readonly requests: { who: string; at: number; isExtra: boolean }[] = [];
  /** The latest moment at which each pull request's last push can have come, for all that the bot can know. */
  private readonly pushedBy = new Map<PullHandle, number>();
  /** When each pull request was last seen not to wait for its reviewers. */
  private readonly pausedAt = new Map<PullHandle, number>();
  private readonly sentencesSeen = new Set<string>();
  /** The pull requests that the bot first met in `request` mode. It leaves the others to people. */
  private readonly isFollowed = new Map<PullHandle, boolean>();

  constructor(
    private readonly stage: Stage,
    private readonly bot: string,
  ) {}

  /** Judges whatever the bot has done since the last call, and returns it in words. */
  checkDeeds(): string[] {
    const { stage, bot } = this;
    const deeds = stage.pulls.flatMap((pull) => {
      this.noteReplacements(this.factsOf(pull));
      const facts = this.factsOf(pull);
      const fresh = facts.events.filter(({ id }) => id > (this.judgedUpTo.get(pull) ?? 0));
      this.judgedUpTo.set(pull, facts.events.at(-1)?.id ?? 0);
      if (facts.isLive && !facts.isAbandoned && !this.isFollowed.has(pull))
        this.isFollowed.set(pull, stage.settings.mode === "request");
      if (fresh.some(({ kind }) => ["work", "rebase", "bot"].includes(kind)))
        this.pushedBy.set(pull, pull.state.updatedAt);
      if (facts.isAuthorsTurn || !(facts.isLive || pull.state.inMergeQueue)) this.pausedAt.set(pull, stage.clock.now);
      const commands = fresh.filter(({ kind, body }) => kind === "comment" && body!.startsWith("/reviewgraph"));
      return fresh.filter(({ by }) => by === bot).map((deed) => ({ pull, deed, commands }));
    });
    const words = deeds.flatMap(({ pull, deed }) => {
      const whom = deed.kind === "comment" ? [...mentionsIn(deed.body!)] : [deed.who];
      return whom.map((who) => `#${pull.number} ${deed.kind === "comment" ? "mentioned" : deed.kind} ${who}`);
    });
    if (words.length > 0) stage.tell(`  the bot: ${words.join(", ")}`);

    for (const { pull, deed, commands } of deeds) {
      const before = this.factsOf(pull, deed.id);
      must(stage.settings.mode !== "shadow", `The bot wrote on #${pull.number} in shadow mode.`);
      if (deed.kind === "asked") this.checkRequest(before, deed.who!, commands);
      else if (deed.kind === "unasked") this.count(this.checkRemoval(before, deed.who!, commands));
      else if (deed.kind === "comment")
        for (const who of mentionsIn(deed.body!)) this.count(this.checkMention(before, deed, who));
    }
    for (const pull of stage.pulls) {
      const { botText } = this.factsOf(pull);
      must(botText.split("lists the commands.").length <= 2, `#${pull.number} has two comments with the picks.`);
      must(
        stage.story.isPrivate || !PRIVATE_REASONS.test(botText),
        `#${pull.number} tells the public too much:\n${botText}`,
      );
    }
    return words.sort();
  }

  /** A reviewer who has already reviewed has no request to remove, so only the comment tells that they were replaced. */
  private noteReplacements(facts: PullFacts): void {
    const { pull, botText } = facts;
    const { stage, bot: by } = this;
    for (const [sentence, who] of botText.matchAll(/^`(\w+)`.*(was replaced by|nobody else is needed).*/gm)) {
      if (this.sentencesSeen.has(`${pull.number} ${sentence}`)) continue;
      this.sentencesSeen.add(`${pull.number} ${sentence}`);
      if (!facts.exitOf(who)) stage.record({ pull, kind: "replaced", by, who });
    }
  }

  private checkRequest(facts: PullFacts, who: string, commands: Happening[]): void {
    const { stage, bot } = this;
    const { now } = stage.clock;
    const request = `The bot asked ${who} on #${facts.pull.number}`;
    must(facts.colleagues.includes(who), `${request}, who may not review it.`);
    must(!isAway(stage, who), `${request}, who is away.`);
    must(commands.length > 0 || this.mayNotify(facts), `${request}, which it should leave alone.`);
    const [asked, reviews, exit] = [facts.about(who, "asked"), facts.about(who, "review"), facts.exitOf(who)];
    const wasWithdrawn = exit?.by === bot && GROUPS.security.includes(who) && facts.about(who, "unasked").length === 1;
    must(
      !exit || wasWithdrawn || (exit.kind === "comment" && asked.length === 0),
      `${request}, who had been taken off or had declined.`,
    );

    const isAgain = !exit && (asked.length > 0 || reviews.some(({ verdict }) => verdict !== "commented"));
    if (isAgain) {
      this.count("requested again");
      const unanswered = reviews.filter(({ id }) => id > (asked.at(-1)?.id ?? 0));
      const isDismissed = facts.about(who, "dismissed").some(({ id }) => id > (asked.at(-1)?.id ?? 0));
      must(unanswered.length > 0, `${request} twice for one review.`);
      must(isDismissed || facts.pushAfter(unanswered[0]!), `${request} again, though nothing has changed.`);
      const pushedAt = facts.last(({ kind }) => kind === "work")?.at ?? 0;
      const hours = stage.settings.requestAgainAfterHours;
      must(
        hours !== false && now >= pushedAt + hours * HOUR,
        `${request} again before the author had stopped pushing.`,
      );
      must(!facts.isAuthorsTurn, `${request} again, though it is the author's turn.`);
      must(!facts.isDone, `${request} again, though it can merge.`);
    } else {
      this.count("picked");
      must(!stage.busy.has(who), `${request}, who is busy.`);
      must(commands.length > 0 || !facts.isDone, `${request}, though it can merge.`);
      const load = this.surelyWaitingFor(who, facts.pull);
      must(load < (stage.settings.limit ?? Infinity), `${request}, who already has ${load} open reviews.`);
      const wasCommanded = facts.events.some(({ body }) => body?.startsWith("/reviewgraph"));
      must(stage.settings.mode === "request" || wasCommanded, `${request} in suggest mode.`);
    }

    const lastEventAt = Math.max(facts.activeAt, facts.last(({ by }) => by !== bot)?.at ?? 0);
    const delay = isAgain ? Number(stage.settings.requestAgainAfterHours) * HOUR : 0;
    const hasComeBack = isAgain && isAway(stage, who, now - HOUR);
    this.requests.push({
      who,
      at: now,
      isExtra: commands.length === 0 && !hasComeBack && now > lastEventAt + delay + HOUR,
    });
    const extras = this.requestsToday(who).filter(({ isExtra }) => isExtra).length;
    if (extras === EXTRAS_A_DAY) this.count("reached the extra requests of a day");
    must(extras <= EXTRAS_A_DAY, `${request}, which is extra request ${extras} in a day.`);
  }

  /** Returns the reason that justifies it. */
  private checkRemoval(facts: PullFacts, who: string, commands: Happening[]): string {
    const { stage, bot } = this;
    const removal = `The bot took ${who} off #${facts.pull.number}`;
    const asked = facts.about(who, "asked");
    const hasDeclined = facts.events.some(
      (event) =>
        facts.isDecline(event, who) && (commands.some(({ id }) => id === event.id) || event.id > asked.at(-1)!.id),
    );
    if (hasDeclined || stage.left.has(who)) return hasDeclined ? "declined" : "left";
    const firstReview = facts.about(who, "review")[0]?.id ?? Infinity;
    must(
      asked.some(({ by }) => by === bot),
      `${removal}, whom it had not asked.`,
    );
    must(!asked.some(({ by, id }) => isPerson(by) && id < firstReview), `${removal}, whom a person chose.`);
    if (commands.some(({ body }) => body!.endsWith("reroll"))) return "rerolled";
    must(facts.isLive, `${removal}, which it should leave alone.`);
    const isUnneeded = GROUPS.security.includes(who) && !facts.pull.state.labels.includes("security");
    if (isUnneeded && facts.last(({ body }) => body === "security")) return "no longer needed";
    must(!facts.isAuthorsTurn, `${removal}, though it is the author's turn.`);
    if (isLongAway(stage, who)) return "handed over";
    must(
      this.silenceOf(facts, who) >= (stage.settings.replaceAfterWorkingDays ?? Infinity),
      `${removal} for no reason.`,
    );
    return "replaced for silence";
  }

  /** Returns what kind of mention it is. */
  private checkMention(facts: PullFacts, { body }: Happening, who: string): string {
    const { stage, bot } = this;
    const mention = `The bot mentioned ${who} on #${facts.pull.number}`;
    const earlier = facts.events.filter(
      (event) => event.by === bot && event.kind === "comment" && mentionsIn(event.body!).has(who),
    );
    must(this.mayNotify(facts), `${mention}, which it should leave alone.`);
    must(!facts.isDone || facts.pull.requested.length > 0, `${mention}, though it can merge.`);
    if (who === facts.author) {
      const sentence = (text: string): string => text.slice(text.indexOf(`@${who}`)).split("\n")[0]!;
      must(!earlier.some((other) => sentence(other.body!) === sentence(body!)), `${mention} twice with the same news.`);
      return "told the author";
    }
    must(facts.isOnIt(who) || facts.about(who, "review").length > 0, `${mention}, who is no reviewer.`);
    must(!isAway(stage, who) && !stage.left.has(who), `${mention}, who cannot answer.`);
    must(!facts.isAuthorsTurn, `${mention}, though it is the author's turn.`);
    must(this.silenceOf(facts, who) >= (stage.settings.remindAfterWorkingDays ?? Infinity), `${mention} too soon.`);
    const isNewCause = ({ id, kind, by, who: about }: Happening): boolean =>
      id > earlier.at(-1)!.id &&
      (by === who || about === who || (by !== bot && kind !== "comment" && kind !== "asked"));
    must(earlier.length === 0 || facts.events.some(isNewCause), `${mention} twice for one wait.`);
    return "reminded";
  }

  checkNothingIsStranded(): void {
    const { stage } = this;
    for (const pull of stage.open) {
      const facts = this.factsOf(pull);
      if (stage.settings.mode !== "request" || !this.isFollowed.get(pull) || !facts.isLive || facts.isAbandoned)
        continue;
      if (facts.canMerge || facts.mayBeAuthorsTurn) this.count(facts.canMerge ? "can merge" : "the author's turn");
      else this.checkSomeoneCanAnswer(facts);
    }
  }

  private checkSomeoneCanAnswer(facts: PullFacts): void {
    const { stage, bot } = this;
    const { pull, colleagues, approvers, unmet, botText } = facts;
    const name = `#${pull.number}`;
    const isTakenOff = (who: string): boolean => {
      const exit = facts.exitOf(who);
      return exit?.kind === "unasked" && exit.by !== bot && exit.by !== who;
    };
    const able = colleagues.filter((who) => facts.isOnIt(who) && !isLongAway(stage, who));
    const isFull =
      colleagues.filter((who) => facts.isOnIt(who) && !approvers.includes(who)).length >= stage.settings.maxReviewers;
    const isFree = (who: string): boolean =>
      facts.about(who, "asked", "review").length === 0 &&
      !isAway(stage, who) &&
      !stage.busy.has(who) &&
      !this.mayBeOverloaded(who);
    // Where a person has removed a reviewer, the bot asks nobody instead.
    const counted = [...approvers, ...able, ...[...colleagues, ...stage.left].filter(isTakenOff)];
    for (const need of unmet) {
      const members = need.members.filter((who) => counted.includes(who));
      // A requested team counts as one reviewer, also while none of its members can be asked.
      const teams =
        need.members === WRITERS
          ? unmet.filter(
              (team) => ["auth", "data"].includes(team.name) && !team.members.some((who) => counted.includes(who)),
            )
          : [];
      if (members.length + teams.length >= need.approvals) continue;
      this.count("short of reviewers");
      const free = isFull ? [] : need.members.filter((who) => colleagues.includes(who) && isFree(who));
      must(free.length === 0, `${name} lacks a reviewer for ${need.name}, and ${free} could be asked.\n${botText}`);
      // The config's count is a wish, and the author is not told of it if GitHub has all the approvals that it demands.
      const isWish = need.members === WRITERS && approvers.length >= Math.max(1, stage.story.branch.approvals);
      const hasSomeone = isWish || members.some((who) => !approvers.includes(who));
      must(
        hasSomeone || SAYS_WHY.test(botText),
        `${name} has nobody for ${need.name}, and does not say why.\n${botText}`,
      );
    }
    for (const who of facts.blockers) {
      const isTold = new RegExp(`\`${who}\`[^\\n]*still blocks`).test(botText);
      must(
        able.includes(who) || isTakenOff(who) || isTold,
        `${name} is blocked by ${who}, and its author was not told.\n${botText}`,
      );
    }

    const owes = (who: string): boolean =>
      facts.blockers.includes(who) || (!approvers.includes(who) && unmet.some(({ members }) => members.includes(who)));
    const isRequested = (who: string): boolean => pull.requested.includes(who);
    const mayBeAsked = (who: string): boolean =>
      this.isQuietFor(facts, who) && !isAway(stage, who) && this.requestsToday(who).length < EXTRAS_A_DAY;
    for (const who of able.filter((each) => owes(each) && !isRequested(each) && mayBeAsked(each))) {
      const review = facts.about(who, "review").at(-1)!;
      const isDismissed = facts
        .about(who, "dismissed")
        .some(({ id, verdict }) => id > review.id && verdict === "approved");
      const isDue = facts.pushAfter(review) || (isDismissed && review.isDismissed);
      must(!isDue, `It is the turn of ${who} on ${name}, who has not been requested again.`);
    }
    if (facts.lacksLastApproval && unmet.length === 0 && facts.blockers.length === 0) {
      this.count("lacks an approval of the last push");
      const isComing = able.some(
        (who) => isRequested(who) || !mayBeAsked(who) || facts.about(who, "review").at(-1)!.verdict !== "approved",
      );
      const isExplained = SAYS_WHY.test(botText) || colleagues.some(isTakenOff);
      must(isComing || isExplained, `Nobody is asked to approve the last push of ${name}.\n${botText}`);
    }
  }

  checkWaitingList(rows: WaitingRow[]): void {
    for (const pull of this.stage.pulls) {
      const facts = this.factsOf(pull);
      const { closedAt, draft, inMergeQueue } = pull.state;
      const row = rows.find(({ number }) => number === pull.number);
      const name = `#${pull.number}`;
      if (closedAt !== undefined || draft || inMergeQueue)
        must(!row, `${name} is listed, though it waits for no review.`);
      if (!facts.isLive || facts.isAbandoned || !this.isFollowed.get(pull) || this.stage.settings.mode !== "request")
        continue;
      must(row || facts.canMerge, `${name} cannot merge, and is not listed as waiting.`);
      if (!row) continue;
      const listed = `${name} is listed as the turn of ${row.waitsFor.join() || row.turn} (${row.words})`;
      must(
        !facts.isDone || row.waitsFor.some((who) => pull.requested.includes(who)) || this.stage.left.size > 0,
        `${listed}, but it can merge.`,
      );
      must(!facts.isAuthorsTurn || row.turn === "author", `${listed}, but it is the author's.`);
      must(
        row.turn !== "author" || facts.blockers.length > 0 || this.stage.left.size > 0,
        `${listed}, but nobody wants changes.`,
      );
      must(!row.words.includes("about to ask"), `${listed}, but the bot has done all that it will.`);
      must(row.turn !== "reviewers" || row.waitsFor.length > 0, `${listed}, and names nobody.`);
      for (const who of row.waitsFor.filter((each) => !(each in GROUPS)))
        must(
          facts.isOnIt(who) && facts.colleagues.includes(who) && !isLongAway(this.stage, who),
          `${listed}, but ${who} will not answer.`,
        );
    }
  }

  async checkNothingChanges(evaluateAgain: () => Promise<void>): Promise<void> {
    const outline = (): string =>
      JSON.stringify(
        this.stage.pulls.map(({ state }) => [state.timeline.length, state.comments.map(({ body }) => body)]),
      );
    const before = outline();
    await evaluateAgain();
    if (outline() !== before)
      throw new Error(`Evaluating again changed something: ${this.checkDeeds().join(", ") || "a comment"}.`);
  }

  /** Returns the working days since the person was last asked or did anything, leaving out their days away and the author's turn. */
  private silenceOf(facts: PullFacts, who: string): number {
    const since = facts.last(
      ({ by, kind, who: about }) =>
        (by === who && (kind === "review" || kind === "comment")) || (kind === "asked" && about === who),
    )!.at;
    return (
      weekdaysBetween(
        Math.max(since, this.pausedAt.get(facts.pull) ?? 0),
        this.stage.clock.now,
        (day) => !isAway(this.stage, who, day),
      ) + 1e-9
    );
  }

  /** Whether the config's hours have passed since the last push, and since this person's review was dismissed. */
  private isQuietFor(facts: PullFacts, who: string): boolean {
    const hours = this.stage.settings.requestAgainAfterHours;
    const since = Math.max(this.pushedBy.get(facts.pull) ?? 0, facts.about(who, "dismissed").at(-1)?.at ?? 0);
    return hours !== false && this.stage.clock.now >= since + hours * HOUR;
  }

  private mayNotify({ pull, isLive, isAbandoned }: PullFacts): boolean {
    return isLive && (!isAbandoned || (this.pushedBy.get(pull) ?? 0) > this.stage.clock.now - 60 * DAY);
  }

  /** Counts the other pull requests that wait for this person by any reading. */
  private surelyWaitingFor(who: string, except: PullHandle): number {
    return this.stage.open.filter((pull) => {
      if (pull === except || !pull.requested.includes(who)) return false;
      const facts = this.factsOf(pull);
      const isRecent = facts.activeAt > this.stage.clock.now - 14 * DAY;
      const isUntouched =
        pull.state.reviews.length === 0 &&
        !facts.exitOf(who) &&
        facts.about(who, "asked").at(-1)!.at < this.stage.clock.now;
      return facts.isLive && isRecent && isUntouched;
    }).length;
  }

  private mayBeOverloaded(who: string): boolean {
    const { open, settings } = this.stage;
    const isAtLimit =
      settings.limit !== undefined && open.filter((pull) => this.factsOf(pull).isOnIt(who)).length >= settings.limit;
    return isAtLimit || this.requestsToday(who).length >= EXTRAS_A_DAY;
  }

  private requestsToday(login: string): Judge["requests"] {
    return this.requests.filter(({ who, at }) => who === login && at > this.stage.clock.now - DAY);
  }

  private factsOf(pull: PullHandle, before?: number): PullFacts {
    return new PullFacts(this.stage, pull, this.bot, before);
  }

  private count(situation: string): void {
    this.seen[situation] = (this.seen[situation] ?? 0) + 1;
  }
}
