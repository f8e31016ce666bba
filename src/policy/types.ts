import type { BranchRules } from "../history/snapshot.js";
import type { Span, Time } from "../history/time.js";
import type { BranchCommit, Login, PullRequest } from "../history/types.js";
import type { Evidence } from "../ranking/evidence-types.js";
import type { Candidate, RankerName, SimilarPull, WorkElsewhere } from "../ranking/ranker.js";
import type { Workload } from "./load.js";

/** `maintain` stands for maintain and admin; `read` for read and triage. */
export type Access = "read" | "write" | "maintain";

export interface Team {
  slug: string;
  /** Members of child teams included. */
  members: Login[];
  secret: boolean;
  /** Whether the team itself can write to this repository. */
  canWrite: boolean;
}

/** Who exists around a repository today. */
export interface Directory {
  /** The owning organisation's or user's login; unknown offline. */
  owner?: string;
  /** The repository's collaborators. Missing offline, where everyone counts as having write access. */
  access?: ReadonlyMap<Login, Access>;
  /** GitHub's ids of everyone in `access`, where picks can be checked with GitHub. */
  ids?: ReadonlyMap<Login, number>;
  teams: readonly Team[];
  /** Whether someone in `access` is no member of the owning organisation, where that is known. */
  hasOutsiders?: boolean;
  /** Collaborators' present logins, by the lower-case ones that they had before. */
  formerLogins?: ReadonlyMap<string, Login>;
  /** Logins by lower-case e-mail address, for CODEOWNERS. */
  emails?: ReadonlyMap<string, Login>;
  /** Logins by their lower-case form. Only needed offline, where there is no `access` to take spellings from. */
  spellings?: ReadonlyMap<string, Login>;
}

/** Who is involved in a pull request now. Those who have reviewed are in `pull.reviews`. */
export interface Involvement {
  requested: readonly Login[];
  /** Slugs. */
  requestedTeams: readonly string[];
  /** Teams whose request GitHub cleared because a member reviewed. They still need a member's approval. */
  answeredTeams?: readonly string[];
  /** Those whose request was removed. Only a person may bring them back. */
  removed: readonly Login[];
  /** Those who count towards no requirement: they declined, were replaced, or cannot answer. */
  released?: readonly Login[];
  /**
   * Set while the branch's rules demand an approval after the last push, and there is none. It lists whoever is to
   * approve again, whose earlier approval no longer counts.
   */
  outdated?: readonly Login[];
  /** Teams that were requested and no longer are. */
  removedTeams: readonly string[];
  /** Those of `requestedTeams` that GitHub asked as code owners. Without it, all of them. */
  codeOwnerTeams?: readonly string[];
  /** Those whom GitHub refused when the bot asked. */
  refused: readonly Login[];
  /** The bot's picks that it has not replaced since, each with the reason for it. */
  earlierPicks?: readonly ReviewerPick[];
  /** Those whom a person, GitHub or another bot requested. The bot removes such a request only when told to. */
  chosenByOthers?: readonly Login[];
  /** Those who lack access just now, but may have it back before the next sweep. */
  mayRegainAccess?: readonly Login[];
  assignees?: readonly Login[];
  /** Whoever prompted the coding agent that opened it. Their approval does not count. */
  prompter?: Login;
  /** The others who wrote its commits. They are asked only if nobody else can be, but a review of theirs counts. */
  coAuthors?: readonly Login[];
  /** The open pull request whose head branch is this one's base. */
  stackedOn?: number;
}

/** `unneeded` means that the rule or team that someone was picked for no longer applies. */
export type ReplacementReason = "reroll" | "declined" | "away" | "no-access" | "silent" | "unneeded";

/** A comment that mentions someone. Nobody is picked. */
export type Reminder = { people: readonly Login[] } /** It mentions these silent people. */ & (
  | { kind: "remind" }
  /** It tells the author that these people took over a review and are silent too. */
  | { kind: "escalate" }
  /** It tells the author that these people were replaced, but that their change requests still block the merge. */
  | { kind: "blocked" }
  /** It tells the author that these people stepped down, and that nobody is left to ask. */
  | { kind: "nobody-left" }
);

/** What is wanted of one decision. */
export type Goal = {
  /** Set for a hand-over or a catch-up, of which one person gets only a few a day. */
  isExtra?: boolean;
} /** The first decision on a pull request: skip rules apply, and each requirement gets its people. */ & (
  | { kind: "fill" }
  /** A person asked: skip rules do not apply. With `count`, that many people are picked whoever is there already. */
  | { kind: "command"; count?: number; team?: string }
  /** A later decision: each requirement that is short gets people. */
  | { kind: "refill" }
  /** Someone like them is picked for each of these people. */
  | { kind: "replace"; people: readonly Login[]; reason: ReplacementReason }
  /** These people have reviewed, and it is their turn again. Nobody is picked. */
  | { kind: "request-again"; people: readonly Login[] }
  | Reminder
);

/** An absence that someone booked with `away` or on the dashboard. */
export interface BookedAbsence extends Span {
  login: Login;
}

/** The facts that a decision is made from, apart from config, CODEOWNERS and history. */
export interface Situation {
  at: Time;
  goal: Goal;
  /** Cleaned; `files` are the current paths. */
  pull: PullRequest;
  draft: boolean;
  /** GitHub lists at most 3,000 files of a pull request. */
  filesPartial: boolean;
  reviewers: Involvement;
  directory: Directory;
  /** What people booked with `away` or on the dashboard, also in the recent past. The config's come on top. */
  absences?: readonly BookedAbsence[];
  /** What GitHub demands on the base branch, where that can be read. */
  branchRules?: BranchRules;
  /** GitHub has been seen to keep only one reviewer here, so asking a second could push the first out. */
  takesOneReviewer?: boolean;
  /** People marked busy on GitHub. */
  busy: ReadonlySet<Login>;
  workloads: ReadonlyMap<Login, Workload>;
  elsewhere?: ReadonlyMap<Login, WorkElsewhere>;
  pathCommits?: readonly BranchCommit[];
}

export type Skip =
  | { kind: "off" }
  | { kind: "draft" }
  | { kind: "title-word"; word: string }
  | { kind: "label"; label: string }
  | { kind: "missing-label" }
  | { kind: "author" }
  | { kind: "paths" }
  | { kind: "base-branch"; branch: string };

/** Why someone cannot be asked. */
export type Exclusion =
  | "author"
  | "bot"
  | "no-access"
  | "read-only"
  | "excluded"
  | "outside-pool"
  | "away"
  | "busy"
  | "at-limit"
  /** They have had as many hand-overs and catch-ups as one person gets in a day. */
  | "enough-today"
  | "removed"
  | "refused"
  | "already-requested"
  | "already-reviewed"
  /** Only after redaction, for any reason that the readers may not know. */
  | "unavailable";

/** What met each condition that a rule gives. A rule that gives none has the pattern "*". */
export interface RuleMatch {
  pattern?: string;
  author?: Login;
  label?: string;
  baseBranch?: string;
  minLines?: number;
}

/** Why a pick was made. */
export type PickBasis =
  | { kind: "rank" }
  | { kind: "coverage"; path: string }
  | { kind: "team"; team: string; secret: boolean }
  /** Without what matched, where the reader may not see the config. */
  | ({ kind: "rule" } & RuleMatch)
  /** On the same CODEOWNERS line as the person whom they replace. */
  | { kind: "owner" }
  /** Reviews the pull request that this one is based on. */
  | { kind: "stack"; number: number }
  /** Wrote or approved the pull request that this one reverts. */
  | { kind: "revert"; number: number; role: "author" | "approver" }
  | { kind: "learner"; path: string }
  | { kind: "fallback" };

/** What decided between one person and another who was ranked on the other side of them. */
export type Factor =
  /** Nothing came before the ranking. */
  | "rank"
  /** Knowledge of the files that the other reviewers lack. */
  | "knowledge"
  /** Who owns the changed module, or works in it. */
  | "area"
  /** Who has had fewer requests this month. */
  | "load"
  /** Who was asked less recently, whatever the month's figures. */
  | "turn"
  /** Who would become a second person for files that too few know. Only decisions stored by older releases have it. */
  | "backup"
  /** Who has been around in this repository lately. */
  | "activity"
  /** Who did not write any of the commits. Someone who did is picked only for want of anyone else. */
  | "authorship"
  /** Who is at work sooner. */
  | "hours";

/** Why someone was picked, or was passed over for someone ranked lower. Older decisions may have none. */
export interface PickReason {
  picked: boolean;
  factor: Factor;
  /** Of the changed files, those that they wrote or reviewed within a year. */
  files?: { known: number; outOf: number };
  /**
   * Their requests in the last 30 days, and the regular reviewers' mean. Both count the whole organisation's requests,
   * so they are not for outsiders.
   */
  load?: { requests: number; teamMean: number; share?: number };
}

export interface Considered extends Candidate {
  /** Strongest first; filled for the picks and the best few. */
  evidence: Evidence[];
  exclusion?: Exclusion;
  /** For the picks, and for those who were ranked above one and could have been asked. */
  reason?: PickReason;
}

export interface ReviewerPick {
  login: Login;
  basis: PickBasis;
}

/** A place that nobody could fill. */
export interface UnmetRequirement {
  /** Whose place it is: `rank` for one that is open to anyone. */
  basis: PickBasis;
  /** How many, of those that are open to anyone. */
  places?: number;
  /** Why each of those who might have filled it could not be asked. Empty if there is nobody at all. */
  exclusions: Exclusion[];
  /** `maxReviewers` was reached. */
  isFull?: boolean;
  /** Someone else is reviewing for it and nobody is expected back, so it is not worth a comment. */
  isMinor?: boolean;
}

export interface Replacement {
  login: Login;
  /** `unavailable` only after redaction. */
  reason: ReplacementReason | "unavailable";
  /** Among the picks. With none and no `vacancy`, no substitute was needed. */
  substitutes: Login[];
  /** Set if nobody could take over. */
  vacancy?: UnmetRequirement;
  /** They are still requested: nobody could take over, or a person chose them. */
  stays?: boolean;
}

export type Warning =
  | { kind: "unknown-team"; team: string }
  | { kind: "team-lacks-access"; team: string; secret?: boolean }
  | { kind: "unknown-login"; login: string; meant?: Login }
  | { kind: "renamed-login"; login: string; now: Login }
  /** What `redact` leaves of the above where the readers may not see the name. */
  | { kind: "unnamed-team" }
  | { kind: "unnamed-login" }
  | { kind: "codeowners-ignored"; cause: string }
  | { kind: "slow-patterns"; source: "codeowners" | "rules" };

/** Plain JSON: it is stored, and shown again by commands and the dashboard. */
export interface Decision {
  ranker: RankerName;
  skip?: Skip;
  /** In the ranker's order, followed by picks that it did not rank. */
  candidates: Considered[];
  /** People to request. Each is among the candidates. */
  picks: ReviewerPick[];
  /** Slugs of teams to request. */
  teamPicks: string[];
  assignees: Login[];
  warnings: Warning[];
  filesPartial: boolean;
  /** The earlier pull requests that counted most in the ranking, for the dashboard to draw. */
  similarPulls?: SimilarPull[];
  /** For a round that went through all the places. */
  vacancies?: UnmetRequirement[];
  /** For a `replace` goal. */
  replacements?: Replacement[];
  /** In shadow mode: whom it would have picked had nobody been requested. */
  unconstrainedPicks?: ReviewerPick[];
  /** GitHub kept only one of several reviewers, as it does on a private repository of the Free plan. */
  takesOneReviewer?: boolean;
  /** Those who could fill a vacancy once they are available again. It is never recorded or shown. */
  waitsFor?: Login[];
}
