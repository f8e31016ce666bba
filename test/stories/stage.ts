// Sets up a story's organisation on the stand-in, and does what its people do. It also remembers what GitHub does not:
// the config, the absences, and when each push was made.

import { DAY, HOUR } from "../../src/history/time.js";
import type { PullHandle, StandIn } from "../../stand-in/index.js";
import { type Act, type ActName, GROUPS, NEVER_ASKED, type Settings, type Story, WRITERS } from "./generate.js";

const CONFIG = ".github/reviewgraph.yml";
const OTHER_BOT = "helper[bot]";
const MOST_OPEN = 12;

/** Twelve merged changes by someone who has left. The earlier in `WRITERS`, the more of them a person reviewed. */
export function historyBefore(start: number) {
  return Array.from({ length: 12 }, (_, position) => {
    const age = 12 - position;
    const createdAt = start - age * 2 * DAY;
    const reviewers = [...NEVER_ASKED, ...WRITERS.filter((_, rank) => age <= [12, 10, 8, 6, 4, 2, 1][rank]!)];
    return {
      ...{ number: position + 1, author: "oli", createdAt, closedAt: createdAt + 3 * HOUR, merged: true },
      ...{ files: ["api/a.ts"], laterFiles: [], commits: [], comments: [], reviewComments: [] },
      reviews: reviewers.map((by) => ({ by, at: createdAt + HOUR, state: "approved" as const })),
    };
  });
}

/** Something that leaves no event in a pull request's timeline. */
export interface Unrecorded {
  pull: PullHandle;
  /** A kind of push, or `replaced` where the bot's comment is the only sign that it has let a reviewer go. */
  kind: "work" | "rebase" | "bot" | "replaced";
  by: string;
  who?: string;
  at: number;
  /** Its place among the ids of the pull request's other events. */
  id: number;
}

export class Stage {
  readonly repository;
  readonly organisation;
  readonly pulls: PullHandle[] = [];
  readonly unrecorded: Unrecorded[] = [];
  readonly left = new Set<string>();
  readonly busy = new Set<string>();
  /** Whole days in UTC. `to` is the first moment back. */
  absences: { login: string; from: number; to: number }[] = [];
  settings: Settings;
  /** The story so far in words, for a failure's message. */
  readonly told: string[] = [];

  constructor(
    readonly story: Story,
    readonly github: StandIn,
    readonly clock: { now: number },
    readonly owner: string,
  ) {
    this.settings = story.settings;
    this.organisation = github.createOrganization(owner, { members: [...WRITERS, "max"], basePermission: "none" });
    this.repository = github.createRepository(`${owner}/api`, {
      private: story.isPrivate,
      collaborators: Object.fromEntries([
        ...[...WRITERS, "max", "dep-updater"].map((who) => [who, "write"]),
        ["rita", "read"],
      ]),
      files: { [CONFIG]: this.configText, CODEOWNERS: `/auth/ @${owner}/auth` },
    });
    github.importHistory(this.repository, historyBefore(clock.now));
    for (const slug of ["auth", "data"])
      this.organisation.createTeam(slug, { members: GROUPS[slug], repositories: { [`${owner}/api`]: "write" } });
    const { dataApprovals: approvals, ...rules } = story.branch;
    const teams = approvals > 0 ? [{ team: `${owner}/data`, approvals, paths: ["db/**"] }] : [];
    if (rules.approvals > 0) this.repository.protect({ ...rules, teams });
    // Accounts outlive a story.
    for (const login of WRITERS) github.user(login).setBusy(false);
  }

  get configText(): string {
    const { limit, ...settings } = this.settings;
    const date = (time: number): string => new Date(time).toISOString().slice(0, 10);
    return JSON.stringify({
      ...settings,
      spreadLoad: 0,
      exclude: ["MAX"],
      bots: ["dep-updater"],
      fallback: NEVER_ASKED.slice(0, 3),
      skip: { labels: ["hold"] },
      rules: [{ labels: ["security"], reviewers: GROUPS.security }],
      limits: { default: limit },
      absences: this.absences.map(({ login, from, to }) => ({ who: login, from: date(from), until: date(to - DAY) })),
    });
  }

  get open(): PullHandle[] {
    return this.pulls.filter(({ state }) => state.closedAt === undefined);
  }

  /** Does one act, or nothing if it does not fit just now. */
  perform(act: Act): void {
    this.clock.now += act.after;
    const { dice } = act;
    // Most acts go to the oldest pull requests, which then get long histories.
    const pull = choose(
      act.name === "flipClosed" ? this.pulls.filter(({ state }) => !state.merged) : this.open,
      dice.pull ** 3,
    );
    const who = choose(this.present(WRITERS), dice.who)!;
    const inWorld = this.inWorld(act, who)[act.name];
    const outcome = inWorld ? inWorld() : pull && this.onPull(act, pull)[act.name]!();
    if (!outcome) return;
    const detail = typeof outcome === "string" ? ` ${outcome}` : "";
    this.tell(`${act.name}${inWorld ? "" : ` #${pull!.number}`}${detail.replace(this.owner, "ORG")}`);
  }

  record(event: Omit<Unrecorded, "id" | "at">): void {
    const { timeline, reviews, comments } = event.pull.state;
    const earlier = [
      ...timeline,
      ...reviews,
      ...comments,
      ...this.unrecorded.filter(({ pull }) => pull === event.pull),
    ];
    this.unrecorded.push({ ...event, id: Math.max(0, ...earlier.map(({ id }) => id)) + 0.001, at: this.clock.now });
  }

  tell(words: string): void {
    const time = new Date(this.clock.now);
    this.told.push(`${time.toUTCString().slice(0, 3)} ${time.toISOString().slice(5, 19)} ${words}`);
  }

  private present(logins: string[]): string[] {
    return logins.filter((login) => WRITERS.includes(login) && !this.left.has(login));
  }

  private inWorld({ dice, settings }: Act, who: string): Partial<Record<ActName, () => unknown>> {
    const { repository, clock } = this;
    const open = (draft: boolean): string => {
      const author = choose(["ana", "ana", "bob", "eli"], dice.who)!;
      const pull = repository.openPull({ author, draft, files: ["api/a.ts"] });
      this.pulls.push(pull);
      return `#${pull.number} by ${author}${draft ? " as a draft" : ""}`;
    };
    const saveConfig = (words: string): string => {
      repository.push({ files: { [CONFIG]: this.configText } });
      return words;
    };
    // Someone who holds a request is the more telling choice.
    const holder = choose(this.present(this.open.flatMap(({ requested }) => requested)), dice.pull) ?? who;
    const today = Math.floor(clock.now / DAY) * DAY;
    return {
      wait: () => true,
      open: () => this.open.length < MOST_OPEN && open(dice.detail < 0.2),
      openMany: () => this.open.length < 4 && Array.from({ length: 8 }, () => open(false)).join(", "),
      goAway: () => {
        const [start, days] = choose(
          [
            [0, 1],
            [0, 2],
            [1, 2],
            [0, 4],
            [0, 14],
            [0, 14],
            [1, 30],
          ],
          dice.detail,
        )!;
        const absence = {
          login: dice.who < 0.3 ? who : holder,
          from: today + start * DAY,
          to: today + (start + days) * DAY,
        };
        this.absences.push(absence);
        return saveConfig(`${absence.login}, in ${start} days for ${days}`);
      },
      comeBack: () => {
        const absence = choose(
          this.absences.filter(({ to }) => to > clock.now),
          dice.who,
        );
        this.absences = this.absences.filter((other) => other !== absence);
        return absence && saveConfig(absence.login);
      },
      changeConfig: () => {
        this.settings = { ...this.settings, ...settings };
        return saveConfig(Object.entries(settings!).join());
      },
      leave: () => {
        if (this.left.size >= 2 || holder === "ana" || holder === "bob") return false;
        this.left.add(holder);
        this.organisation.removeMember(holder);
        return holder;
      },
      flipBusy: () => {
        if (!this.busy.delete(who)) this.busy.add(who);
        this.github.user(who).setBusy(this.busy.has(who));
        return `${who} ${this.busy.has(who)}`;
      },
    };
  }

  private onPull({ dice }: Act, pull: PullHandle): Partial<Record<ActName, () => unknown>> {
    const { state } = pull;
    const author = state.author.login;
    const others = (logins: string[]): string[] => this.present(logins).filter((login) => login !== author);
    const anyone = choose(others(WRITERS), dice.who)!;
    const requested = choose(others(pull.requested), dice.who);
    const reviewed = others(state.reviews.map((review) => review.author.login));
    const involved = choose([...others(pull.requested), ...others(pull.requested), ...new Set(reviewed)], dice.who);
    const reviewer = dice.detail < 0.15 ? anyone : involved;
    // An outsider cannot change the requests on their own pull request.
    const editor = author === "eli" ? "ana" : author;
    const by = (who: string | undefined, act: (who: string) => unknown): string | undefined => {
      if (who) act(who);
      return who;
    };
    const flip = (label: string): string =>
      by(state.labels.includes(label) ? "off" : "on", (to) => pull[to === "on" ? "label" : "unlabel"](label, editor))!;
    const push = (kind: Unrecorded["kind"], act: () => unknown): boolean => {
      this.record({ pull, kind, by: kind === "bot" ? OTHER_BOT : author });
      return Boolean(act());
    };
    const standing = pull.reviews.filter((review) => ["approved", "changes_requested"].includes(review.state.state));
    const ownedFile = dice.detail < 0.5 ? "auth/a.ts" : "db/1.sql";
    return {
      flipDraft: () =>
        !state.inMergeQueue &&
        by(state.draft ? "ready" : "draft", () => (state.draft ? pull.ready() : pull.convertToDraft())),
      flipHold: () => flip("hold"),
      flipRuleLabel: () => flip("security"),
      flipClosed: () =>
        by(state.closedAt === undefined ? "closed" : "reopened", (to) =>
          to === "closed" ? pull.close() : pull.reopen(),
        ),
      flipQueued: () =>
        !state.draft &&
        by(state.inMergeQueue ? "out" : "in", (to) => (to === "in" ? pull.enqueue(editor) : pull.dequeue(editor))),
      merge: () => this.open.length > 1 && pull.merge(editor),
      push: () => push("work", () => pull.push({ files: ["api/a.ts"] })),
      pushOldCommit: () =>
        push("work", () => pull.push({ files: ["api/a.ts"], committedAt: this.clock.now - 2 * DAY })),
      pushOwnedFiles: () => push("work", () => pull.push({ files: [ownedFile] })) && ownedFile,
      rebase: () => push("rebase", () => pull.forcePush()),
      updateBranch: () => pull.updateBranch(),
      botPushes: () => push("bot", () => pull.push({ files: ["api/a.ts"], by: OTHER_BOT })),
      botLabels: () => pull[state.labels.includes("stale") ? "unlabel" : "label"]("stale", OTHER_BOT),
      botRequests: () => by(others(["bob", "cy", "dee"])[0], (who) => pull.request(who, OTHER_BOT)),
      approve: () => by(reviewer, (who) => pull.review(who, "approved")),
      requestChanges: () => by(reviewer, (who) => pull.review(who, "changes_requested", "Please add a test.")),
      commentInReview: () => by(reviewer, (who) => pull.review(who, "commented", "Some thoughts.")),
      remark: () => by(reviewer, (who) => pull.inlineComment(who, "A typo.")),
      comment: () => by(dice.detail < 0.5 ? author : reviewer, (who) => pull.comment(who, "I will look later.")),
      dismiss: () => {
        const review = choose(standing, dice.who)?.dismiss(editor);
        return review && `${review.state.author.login}'s review ${review.state.pull.reviews.indexOf(review.state) + 1}`;
      },
      request: () => by(anyone, (who) => pull.request(who, editor)),
      requestAgain: () => by(choose(reviewed, dice.who), (who) => pull.request(who, editor)),
      requestTeam: () => pull.request(`${this.owner}/data`, editor),
      removeRequest: () =>
        by(
          choose(
            pull.requested.filter((name) => name !== editor),
            dice.who,
          ),
          (who) => pull.removeRequest(who, editor),
        ),
      stepDown: () => by(requested, (who) => pull.removeOwnRequest(who)),
      decline: () => by(involved, (who) => pull.comment(who, "/reviewgraph decline")),
      reroll: () => author !== "eli" && pull.comment(author, "/reviewgraph reroll"),
      askForMore: () => pull.comment(editor, dice.detail < 0.5 ? "/reviewgraph request" : "/reviewgraph request 1"),
    };
  }
}

function choose<Value>(values: readonly Value[], die: number): Value | undefined {
  return values[Math.floor(die * values.length)];
}
