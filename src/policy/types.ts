// The plain data that a decision takes in (`Situation`) and gives out (`Decision`). Decisions are stored as JSON, so
// some of their keys keep older words: a `vacancy` is an unmet requirement, and `places` counts missing reviewers.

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
  /** The team's members, including those of its child teams. */
  members: Login[];
  secret: boolean;
  /** Whether the team itself can write to this repository. */
  canWrite: boolean;
}

/** The people and teams that a repository has today. */
export interface Directory {
  /** The login of the organisation or user that owns the repository. It is missing for a history file. */
  owner?: string;
  /** The repository's collaborators. It is missing for a history file, where everyone counts as having write access. */
  access?: ReadonlyMap<Login, Access>;
  /** GitHub's id for everyone in `access`. If it is missing, the picks' access is not checked again with GitHub. */
  ids?: ReadonlyMap<Login, number>;
  teams: readonly Team[];
  /** Whether someone in `access` is no member of the owning organisation, where that is known. */
  hasOutsiders?: boolean;
  /** Maps each renamed collaborator's old login, in lower case, to their present one. */
  formerLogins?: ReadonlyMap<string, Login>;
  /** Logins by lower-case e-mail address, for CODEOWNERS. */
  emails?: ReadonlyMap<string, Login>;
  /** Maps a lower-case login to its real spelling. It is needed only if there is no `access` to take spellings from. */
  spellings?: ReadonlyMap<string, Login>;
}

/** Who is involved in a pull request now. Those who have reviewed are in `pull.reviews`. */
export interface Involvement {
  requested: readonly Login[];
  /** The slugs of the teams that are requested now. */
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
  /** The requested teams that GitHub asked as code owners. If it is missing, all requested teams count as such. */
  codeOwnerTeams?: readonly string[];
  /** Those whom GitHub refused when the bot asked. */
  refused: readonly Login[];
  /** The bot's picks that it has not replaced since, each with the reason for it. */
  earlierPicks?: readonly ReviewerPick[];
  /** The teams that the bot requested for a rule with `requestTeams`, unless a person has requested them since. */
  earlierTeamPicks?: readonly string[];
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

/** A goal whose only effect is a comment that mentions someone. Nobody is picked. */
export type Reminder = { people: readonly Login[] } /** It mentions these silent people. */ & (
  | { kind: "remind" }
  /** It tells the author that these people took over a review and are silent too. */
  | { kind: "escalate" }
  /** It tells the author that these people were replaced, but that their change requests still block the merge. */
  | { kind: "blocked" }
  /** It tells the author that these people stepped down, and that nobody is left to ask. */
  | { kind: "nobody-left" }
);

/** What one decision is meant to achieve. */
export type Goal = {
  /**
   * Set for an extra request: one that takes over from another reviewer, or a catch-up, which is made late. One person
   * gets at most `EXTRA_REQUESTS_A_DAY` of them.
   *
   * It is `unless-limited` for a person's pull request that was waiting on `limits`, and then someone who has a limit can
   * be asked beyond that number. Otherwise a bot's backlog could use up their extra requests, and its new pull requests
   * would take every reviewer who comes free.
   */
  isExtra?: boolean | "unless-limited";
} /** The first decision on a pull request: skip rules apply, and each requirement gets its people. */ & (
  | { kind: "fill" }
  /**
   * A person gave a command, so skip rules do not apply. With `count`, the bot picks that many more people, however
   * many are reviewing already. With `team`, it picks only that team's members.
   */
  | { kind: "command"; count?: number; team?: string }
  /** A later decision: each requirement that is short gets people. */
  | { kind: "refill" }
  /** For each of these people, the bot picks a substitute who meets the same requirements. */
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
  /** The pull request, after `history/clean.ts`. Its `files` are the paths that it changes now. */
  pull: PullRequest;
  draft: boolean;
  /** Whether `pull.files` is incomplete. GitHub lists at most 3,000 files of a pull request. */
  filesPartial: boolean;
  reviewers: Involvement;
  directory: Directory;
  /** The absences booked with `away` or on the dashboard, including recent past ones. The config may list more. */
  absences?: readonly BookedAbsence[];
  /** What GitHub demands on the base branch, where that can be read. */
  branchRules?: BranchRules;
  /** GitHub has been seen to keep only one reviewer here, so asking a second could push the first out. */
  takesOneReviewer?: boolean;
  /** People marked busy on GitHub. */
  busy: ReadonlySet<Login>;
  /** Each person's load, not counting this pull request. Someone without an entry has none. */
  workloads: ReadonlyMap<Login, Workload>;
  /** What each person does in the organisation's other repositories, where that is known. */
  elsewhere?: ReadonlyMap<Login, WorkElsewhere>;
  /**
   * The default branch's commits to the changed files. They are read only where there are few reviews to learn from.
   */
  pathCommits?: readonly BranchCommit[];
}

/** Why the config tells the bot to leave a pull request alone. */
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
  /** They have had the day's limit of extra requests. See `Goal.isExtra`. */
  | "enough-today"
  | "removed"
  | "refused"
  | "already-requested"
  | "already-reviewed"
  /** Redaction puts this instead of any reason that the readers may not know. */
  | "unavailable";

/** What satisfied each of a rule's conditions, such as the label that matched. A rule with none has the pattern "*". */
export interface RuleMatch {
  pattern?: string;
  author?: Login;
  label?: string;
  baseBranch?: string;
  minLines?: number;
}

/** Why a person was picked, or which requirement is meant. `rank` stands for the `count`, which anyone can meet. */
export type PickBasis =
  | { kind: "rank" }
  | { kind: "coverage"; path: string }
  | { kind: "team"; team: string; secret: boolean }
  /** Redaction removes the `RuleMatch` fields for a reader who may not see the config. */
  | ({ kind: "rule" } & RuleMatch)
  /** They own changed files in CODEOWNERS, on a line that needs a reviewer. */
  | { kind: "owner" }
  /** They review the pull request that this one is based on. */
  | { kind: "stack"; number: number }
  /** They wrote or approved the pull request that this one reverts. */
  | { kind: "revert"; number: number; role: "author" | "approver" }
  | { kind: "learner"; path: string }
  | { kind: "fallback" };

/** What decided between two people: why one was picked although the other ranked higher. */
export type Factor =
  /** Nothing overrode the ranking. */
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
  /** How many of the changed files they wrote or reviewed in the past year. */
  files?: { known: number; outOf: number };
  /**
   * Their requests in the last 30 days, and the regular reviewers' mean. Both count the whole organisation's requests,
   * so they are not for outsiders.
   */
  load?: { requests: number; teamMean: number; share?: number };
}

/** A candidate, with what the decision made of them. */
export interface Considered extends Candidate {
  /** The strongest comes first. It is empty except for the picks and the ten best who could be asked. */
  evidence: Evidence[];
  /** Why they could not be asked. It is missing if they could. */
  exclusion?: Exclusion;
  /** It is set for the picks, and for anyone who ranked above a pick and could have been asked. */
  reason?: PickReason;
}

export interface ReviewerPick {
  login: Login;
  basis: PickBasis;
}

/** A requirement for which the bot could not find enough reviewers. */
export interface UnmetRequirement {
  /** Which requirement it is. `rank` stands for the `count`, which anyone can meet. */
  basis: PickBasis;
  /** How many reviewers are missing. It is set only for the `count`. */
  places?: number;
  /**
   * The distinct reasons why its candidates could not be asked. It is empty if there are no candidates, or if `isFull`.
   */
  exclusions: Exclusion[];
  /** Set if the bot stopped because the pull request has `maxReviewers` already. */
  isFull?: boolean;
  /** Set if it has enough reviewers to merge and no candidate is expected back. The comment then leaves it out. */
  isMinor?: boolean;
}

/** The outcome of trying to replace one reviewer. */
export interface Replacement {
  login: Login;
  /** Why they were to be replaced. Only redaction gives `unavailable`. */
  reason: ReplacementReason | "unavailable";
  /** The picks who take over. If it is empty and there is no `vacancy`, no substitute was needed. */
  substitutes: Login[];
  /** Set if nobody could take over. */
  vacancy?: UnmetRequirement;
  /** Set if they are still requested, because nobody could take over or because a person chose them. */
  stays?: boolean;
}

/** Something that the config or CODEOWNERS asks for, and that the bot cannot honour. */
export type Warning =
  | { kind: "unknown-team"; team: string }
  | { kind: "team-lacks-access"; team: string; secret?: boolean }
  | { kind: "unknown-login"; login: string; meant?: Login }
  | { kind: "renamed-login"; login: string; now: Login }
  /** Redaction turns the warnings above into these two if the readers may not see the name. */
  | { kind: "unnamed-team" }
  | { kind: "unnamed-login" }
  | { kind: "codeowners-ignored"; cause: string }
  | { kind: "slow-patterns"; source: "codeowners" | "rules" };

/** Whom the bot picked, and why. It is plain JSON, since it is stored and shown again by commands and the dashboard. */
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
  /** The requirements that are still unmet. It is missing unless the decision went through all the requirements. */
  vacancies?: UnmetRequirement[];
  /** One entry for each person in a `replace` goal. It is missing for other goals. */
  replacements?: Replacement[];
  /** In shadow mode: whom it would have picked had nobody been requested. */
  unconstrainedPicks?: ReviewerPick[];
  /** GitHub kept only one of several reviewers, as it does on a private repository of the Free plan. */
  takesOneReviewer?: boolean;
  /** The people who could meet an unmet requirement once they are available again. It is never recorded or shown. */
  waitsFor?: Login[];
}
