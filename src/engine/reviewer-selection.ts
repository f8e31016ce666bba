import type { LiveDirectory } from "../bot/caches/directories.js";
import type { RecentReviews } from "../bot/caches/reviews-elsewhere.js";
import { type Facts, gatherFacts } from "../bot/facts.js";
import type { PullContext } from "../bot/pull-context.js";
import { listBusy, readPermissions } from "../github/people.js";
import { pullAsOf } from "../history/as-of.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import { type DecisionInput, decide } from "../policy/decide.js";
import { PICK_HALF_LIFE } from "../policy/load.js";
import type { Decision, Goal, ReviewerState, Situation } from "../policy/types.js";
import type { WorkElsewhere } from "../ranking/ranker.js";
import type { Sql } from "../store/database/database.js";
import { raiseDirectoryVersion } from "../store/installations.js";
import { listLoads, type OrganisationLoad } from "../store/workloads.js";

const STATUSES_PREVIEWED = 20;

/** The facts behind the decisions of one context. It learns more as picks are checked with GitHub. */
export class ReviewerSelection {
  reviewers: ReviewerState;
  private readonly busy = new Set<Login>();
  private readonly statusRead = new Set<Login>();
  private readonly accessRead = new Set<Login>();
  private readonly accessLost = new Set<Login>();

  private constructor(
    private readonly context: PullContext,
    private readonly config: Config,
    private facts: Facts,
  ) {
    const { requested, requestedTeams, removedTeams } = context.pull;
    this.reviewers = { requested, requestedTeams, removed: removedFrom(context.pull), removedTeams, refused: [] };
  }

  static async begin(context: PullContext, config: Config): Promise<ReviewerSelection> {
    return new ReviewerSelection(context, config, await gatherFacts(context, config));
  }

  get directory(): LiveDirectory {
    return this.facts.directory;
  }

  /** Reads the organisation's load through `sql`, which for a real pick is the transaction that holds the lock. */
  async input(sql: Sql, goal: Goal): Promise<DecisionInput> {
    const { services, repository, pull, address } = this.context;
    const { index, ranker, codeowners, directory, away, pathCommits, recentReviews } = this.facts;
    // Rankers look strictly before `at`, and GitHub's clock may be ahead of ours.
    const at = Math.max(services.clock(), pull.updatedAt) + 1;
    const loads = await listLoads(sql, { ...address, installationId: repository.installationId }, at, PICK_HALF_LIFE);
    const situation: Situation = {
      at,
      goal,
      pull: pullAsOf(pull, at),
      draft: pull.draft,
      filesPartial: pull.filesPartial,
      reviewers: this.reviewers,
      directory,
      away,
      busy: this.busy,
      workloads: new Map(loads.map((load) => [load.login, load])),
      elsewhere: workElsewhere(loads, recentReviews),
      pathCommits,
    };
    return { index, ranker, config: this.config, codeowners, situation };
  }

  /** A decision to show and not to act on, in which nobody near the top is busy on GitHub. */
  async preview(goal: Goal): Promise<Decision> {
    const decision = decide(await this.input(this.context.services.database.sql, goal));
    const best = decision.candidates.filter(({ exclusion }) => !exclusion).slice(0, STATUSES_PREVIEWED);
    const busy = await this.checkStatus([...decision.picks, ...best].map(({ login }) => login));
    return busy.length > 0 ? this.preview(goal) : decision;
  }

  /** Reads these people's status in one call. Returns those newly found to be busy. */
  async checkStatus(logins: readonly Login[]): Promise<Login[]> {
    const unread = [...new Set(logins)].filter((login) => !this.statusRead.has(login) && this.directory.ids.has(login));
    for (const login of unread) this.statusRead.add(login);
    const busy = await listBusy(this.context.client, unread, this.context.services.clock());
    for (const login of busy) this.busy.add(login);
    return busy;
  }

  /**
   * The directory is cached, and nobody may be asked on stale word. If GitHub disagrees about one of these people,
   * whether through lost access or a rename, the facts are read again. Returns whether that happened.
   */
  async checkAccess(logins: readonly Login[]): Promise<boolean> {
    const { services, client, repository } = this.context;
    const { sql } = services.database;
    const unread = logins.filter((login) => !this.accessRead.has(login));
    const accounts = unread.map((login) => ({ login, id: this.directory.ids.get(login)! }));
    const permissions = await readPermissions(client, repository, accounts);
    const enough = this.config.allowReadOnly ? ["read", "write"] : ["write"];
    for (const [position, login] of unread.entries())
      (enough.includes(permissions[position]!) ? this.accessRead : this.accessLost).add(login);
    if (unread.every((login) => this.accessRead.has(login))) return false;
    await raiseDirectoryVersion(sql, repository.installationId);
    const facts = await gatherFacts(this.context, this.config);
    // GitHub's list can lag behind its answer about one person.
    const access = new Map([...facts.directory.access].filter(([login]) => !this.accessLost.has(login)));
    this.facts = { ...facts, directory: { ...facts.directory, access } };
    return true;
  }
}

/** A request can also end without a trace, as when its review is deleted. Asking again would ping that person twice. */
function removedFrom({ removed, requests, requested, reviews }: PullSnapshot): Login[] {
  const present = new Set([...requested, ...reviews.map(({ by }) => by)]);
  return [...new Set([...removed, ...requests.map(({ reviewer }) => reviewer).filter((login) => !present.has(login))])];
}

function workElsewhere(loads: readonly OrganisationLoad[], recent: RecentReviews): Map<Login, WorkElsewhere> {
  const loadOf = new Map(loads.map((load) => [load.login, load]));
  const work = (login: Login): WorkElsewhere => ({
    openAuthored: loadOf.get(login)?.openAuthoredElsewhere ?? 0,
    openReviewing: loadOf.get(login)?.openReviewsElsewhere ?? 0,
    recentReviews: recent.all.get(login) ?? 0,
    recentReviewsOfAuthor: recent.ofAuthor.get(login) ?? 0,
  });
  const people = [...loadOf.keys(), ...recent.all.keys(), ...recent.ofAuthor.keys()];
  return new Map(people.map((login) => [login, work(login)]));
}
