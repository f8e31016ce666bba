// The facts as a history file gives them: everyone has access, nobody is away, and only code owners are requested.
import { nameKey } from "../history/people.js";
import type { Time } from "../history/time.js";
import type { Login, PullRequest, ReviewRequest } from "../history/types.js";
import { createRanker } from "../ranking/create-ranker.js";
import type { HistoryIndex, IndexView } from "../ranking/history-index.js";
import type { Papers } from "../ranking/papers.js";
import type { Query } from "../ranking/ranker.js";
import { Profiles } from "../ranking/team-features/profiles.js";
import type { Codeowners } from "./codeowners.js";
import { type Config, DEFAULT_CONFIG } from "./config/schema.js";
import type { FactsProvider, HistoryFacts, LoadFacts, PeopleFacts } from "./facts.js";
import { LoadLog } from "./load.js";
import { slugOf } from "./name-resolver.js";
import { buildQuery } from "./query.js";
import { subjectAtOpening } from "./repository-context.js";
import type { Directory, Situation, Team } from "./types.js";

export interface WorldSettings {
  config: Config;
  codeowners?: Codeowners;
  /**
   * The people and teams as GitHub lists them today. To judge the past, leave out `access`, or else everyone who has
   * left since is ruled out.
   */
  directory?: Partial<Directory>;
  /** Weights for the blend, to use instead of the shipped ones. */
  weights?: unknown;
  /** The result of `loadPapersFor`, for the rankers in use. */
  papers?: Papers;
}

export class OfflineWorld implements FactsProvider {
  /** Whom the simulated bot asked, by pull request number. */
  private readonly asked = new Map<number, readonly Login[]>();
  private ownLoads?: LoadLog;

  constructor(
    private readonly index: HistoryIndex,
    private readonly settings: WorldSettings = { config: DEFAULT_CONFIG },
  ) {}

  people(pull: PullRequest): PeopleFacts {
    return { directory: this.directory(pull, pull.createdAt), codeowners: this.settings.codeowners };
  }

  history(_pull: PullRequest, { ranker }: Config): HistoryFacts {
    const model = ranker === "blend" ? this.settings.weights : undefined;
    return { index: this.index, ranker: createRanker(ranker, this.index, { model, papers: this.settings.papers }) };
  }

  load(pull: PullRequest, at: Time): LoadFacts {
    return { workloads: (this.ownLoads ?? this.index.view(LoadLog)).workloads(this.settings.config, at, pull.number) };
  }

  /** Returns the situation of a pull request that has just opened, with the code owners whom GitHub itself requests. */
  situation(pull: PullRequest, at: Time): Situation {
    const { codeowners, directory } = this.people(pull);
    const subject = subjectAtOpening(this.settings.config, { directory, codeowners }, pull);
    return { ...subject, at, goal: { kind: "fill" }, directory, busy: new Set(), ...this.load(pull, at) };
  }

  /** Counts load from now on as if `asked` had been requested at the opening, instead of those who really were. */
  record(pull: PullRequest, asked: readonly Login[]): void {
    this.asked.set(pull.number, asked);
    this.ownLoads ??= this.index.view(loadLogWith(this.asked));
    this.ownLoads.apply(pull);
  }

  query(pull: PullRequest, at: Time): Query {
    const { config, codeowners } = this.settings;
    return buildQuery(this.index, config, { pull, at, directory: this.directory(pull, at) }, codeowners);
  }

  private directory(pull: PullRequest, at: Time): Directory {
    const { teams: given = [], ...rest } = this.settings.directory ?? {};
    const stated = this.statedTeams({ pull, at, context: {} });
    // The teams in the history are those of the time, so they win over today's teams of the same name.
    const teams = [...stated, ...given.filter((team) => !stated.some(({ slug }) => slug === slugOf(team.slug)))];
    return { spellings: rest.access ? undefined : this.index.view(KnownPeople).spellings, ...rest, teams };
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

/**
 * Returns a `LoadLog` that counts the simulated requests. Each call makes a new class, since an index holds only one
 * view of each class and several worlds can share an index.
 */
function loadLogWith(asked: ReadonlyMap<number, readonly Login[]>): new () => LoadLog {
  return class extends LoadLog {
    override apply(pull: PullRequest): void {
      const people = asked.get(pull.number);
      const reviews = pull.reviews.filter(({ by }) => people?.includes(by));
      super.apply(people ? { ...pull, reviews, requests: botRequests(pull, people) } : pull);
    }
  };
}

/** Returns the requests that the bot would make at a pull request's opening. */
export function botRequests({ createdAt }: PullRequest, people: readonly Login[]): ReviewRequest[] {
  return people.map((reviewer) => ({ by: "reviewgraph[bot]", reviewer, at: createdAt }));
}

class KnownPeople implements IndexView {
  readonly spellings = new Map<string, Login>();
  private readonly everyone = new Set<Login>();

  apply(pull: PullRequest): void {
    for (const { reviewer } of pull.requests ?? []) this.meet(reviewer);
    for (const events of [pull.reviews, pull.commits, pull.comments, pull.reviewComments]) {
      for (const { by } of events) this.meet(by);
    }
    for (const login of [pull.author, ...Object.keys(pull.people ?? {})]) this.meet(login);
  }

  private meet(login: Login): void {
    if (!this.everyone.has(login)) this.spellings.set(nameKey(login), login);
    this.everyone.add(login);
  }
}
