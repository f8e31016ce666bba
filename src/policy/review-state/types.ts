// The review state, as plain JSON. The app stores it for each open pull request, and the dashboard shows it.

import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { PickBasis, Reminder, ReplacementReason, Skip, UnmetRequirement } from "../types.js";
import type { InvolvedPerson } from "./involvement.js";

/** Why the bot does not look after a pull request. */
export type LeftAlone =
  | { kind: "closed" | "merge-queue" | "broken-config" | "before-installation" | "abandoned" }
  /** It had been idle for two weeks when the app was upgraded, and no person has touched it since. */
  | { kind: "dormant" }
  /** The config is in shadow mode, or the first decision was made in another mode than today's. */
  | { kind: "other-mode" }
  | { kind: "skipped"; skip: Skip };

/** Something that the bot will do about one reviewer at the time `at`, if nothing changes before. */
export type Step = { at: Time } & (
  | { kind: "request-again" | Reminder["kind"] }
  | { kind: "replace"; reason: ReplacementReason }
);

export interface Reviewer extends InvolvedPerson {
  /** Whether the pull request is waiting for this person now. Only then does it count towards their `limits`. */
  isAwaited: boolean;
  /** Set while they are away: when they are back, or null if the absence has no end. */
  awayUntil?: Time | null;
  /** When the dashboard marks them as overdue. It is missing if they are not awaited, or are away with no end. */
  overdueAt?: Time;
  /** Set if the bot looked for someone to take over and found nobody. */
  vacancy?: UnmetRequirement;
  /** What the bot will do about them, soonest first. */
  steps: Step[];
}

export interface RequirementState {
  /** `rank` stands for the approvals that anyone can give: the `count`, or more if the branch's rules demand more. */
  basis: PickBasis;
  /** The slugs of the GitHub teams that can meet it. */
  teams: string[];
  approvalsNeeded: number;
  approvedBy: Login[];
  /** Its reviewers who have not approved. `ReviewState.reviewers` says where each of them stands. */
  reviewers: Login[];
  /** Whether the bot wants more people for it. */
  isShort: boolean;
  /** Why the bot's last attempt found nobody for it. */
  vacancy?: UnmetRequirement;
}

export interface ReviewState {
  /** It is missing while the bot looks after the pull request. */
  leftAlone?: LeftAlone;
  /**
   * Whose turn it is. `unassigned` means that it lacks a reviewer who can answer, and `nobody` that it needs no more
   * review.
   */
  turn: "reviewers" | "author" | "unassigned" | "nobody";
  /** When that turn began. */
  since: Time;
  /** When it last became ready for review. */
  readyAt: Time;
  /** When a person last did anything on it. */
  activeAt: Time;
  isUrgent: boolean;
  /** Whether a bot or a coding agent opened it. */
  isByBot: boolean;
  requirements: RequirementState[];
  reviewers: Reviewer[];
  /** The slugs of requested teams that it waits for as teams, with no member asked. */
  awaitedTeams: string[];
  /** Set if the bot is to look for people: for the first time, or for requirements that have become short. */
  search?: { kind: "fill" | "refill"; mode: "request" | "suggest" | "shadow" };
  /**
   * Whether the bot is answering what a person did within the last hour. If not, a search for reviewers is a catch-up.
   */
  isPrompt: boolean;
}
