import { nameKey } from "../history/people.js";
import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { HistoryIndex, IndexView } from "../ranking/history-index.js";
import type { Query } from "../ranking/ranker.js";
import { Profiles } from "../ranking/team/profiles.js";
import { workloads } from "../ranking/team/workload.js";
import type { Codeowners } from "./codeowners.js";
import type { Config } from "./config/schema.js";
import { PICK_HALF_LIFE, type Workload } from "./load.js";
import { slugOf } from "./name-resolver.js";
import { buildQuery } from "./query.js";
import type { Decision, Situation, Team } from "./types.js";

/** Stands in for GitHub where there is only a history: everyone has access, and nobody is requested or away. */
export class OfflineWorld {
  private readonly picks = new Map<Login, { weight: number; at: Time }>();

  constructor(private readonly index: HistoryIndex) {}

  situation(pull: PullRequest, at: Time): Situation {
    const query: Query = { pull, at, context: {} };
    const { spellings, reviewers } = this.index.view(KnownPeople);
    const openWork = workloads(this.index, query);
    const loads = new Map<Login, Workload>();
    for (const login of new Set([...reviewers, ...this.picks.keys()])) {
      const { reviewing, approved } = openWork(login);
      loads.set(login, { openReviews: reviewing - approved, recentPicks: this.recentPicks(login, at) });
    }
    return { ...this.unloadedSituation(query, spellings), workloads: loads };
  }

  /** Counts a decision's picks towards later workloads. */
  record(decision: Decision, at: Time): void {
    for (const { login } of decision.picks) this.picks.set(login, { weight: this.recentPicks(login, at) + 1, at });
  }

  query(pull: PullRequest, at: Time, config: Config, codeowners?: Codeowners): Query {
    const { spellings } = this.index.view(KnownPeople);
    return buildQuery(this.index, config, this.unloadedSituation({ pull, at, context: {} }, spellings), codeowners);
  }

  private unloadedSituation(query: Query, spellings: ReadonlyMap<string, Login>): Situation {
    return {
      at: query.at,
      goal: { kind: "fill" },
      pull: query.pull,
      draft: false,
      filesPartial: false,
      reviewers: { requested: [], requestedTeams: [], removed: [], removedTeams: [], refused: [] },
      directory: { teams: this.statedTeams(query), spellings },
      away: new Set(),
      busy: new Set(),
      workloads: new Map(),
    };
  }

  private recentPicks(login: Login, at: Time): number {
    const picks = this.picks.get(login);
    return picks ? picks.weight * 0.5 ** ((at - picks.at) / PICK_HALF_LIFE) : 0;
  }

  private statedTeams(query: Query): Team[] {
    const profiles = this.index.view(Profiles);
    const teams = new Map<string, Team>();
    for (const login of profiles.withTeams(query)) {
      for (const slug of (profiles.stated("teams", login, query) ?? []).map(slugOf)) {
        if (!teams.has(slug)) teams.set(slug, { slug, members: [], secret: false, canWrite: true });
        teams.get(slug)!.members.push(login);
      }
    }
    return [...teams.values()];
  }
}

class KnownPeople implements IndexView {
  readonly spellings = new Map<string, Login>();
  /** Everyone who has reviewed, or been asked to. */
  readonly reviewers = new Set<Login>();
  private readonly everyone = new Set<Login>();

  apply(pull: PullRequest): void {
    for (const { by } of pull.reviews) this.reviewers.add(this.meet(by));
    for (const { reviewer } of pull.requests ?? []) this.reviewers.add(this.meet(reviewer));
    for (const events of [pull.commits, pull.comments, pull.reviewComments]) for (const { by } of events) this.meet(by);
    for (const login of [pull.author, ...Object.keys(pull.people ?? {})]) this.meet(login);
  }

  private meet(login: Login): Login {
    if (!this.everyone.has(login)) this.spellings.set(nameKey(login), login);
    this.everyone.add(login);
    return login;
  }
}
