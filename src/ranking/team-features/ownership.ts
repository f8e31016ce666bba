import { BULK_FILE_COUNT } from "../../history/clean.js";
import { changedPaths } from "../../history/paths.js";
import { isPerson, peopleIn } from "../../history/people.js";
import { YEAR } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import type { Query, RepositoryContext } from "../ranker.js";
import { type ModuleChange, mainModule } from "./modules.js";
import { SlidingWindow } from "./sliding-window.js";
import { Tally } from "./tally.js";

/** One module's files nearly always share their owners, and matching CODEOWNERS is slow. */
const MAX_OWNER_LOOKUPS = 20;

/** Who reviewed and authored each file in the last year. It needs no recount when the modules change. */
export class FileOwnership extends SlidingWindow {
  readonly reviewers: Tally = new Tally();
  readonly authors: Tally = new Tally();

  constructor(index: HistoryIndex) {
    super(index, YEAR);
  }

  protected count(pull: PullRequest, sign: 1 | -1): void {
    const paths = changedPaths(pull);
    if (paths.length >= BULK_FILE_COUNT) return;
    const reviewers = peopleIn(pull.reviews);
    for (const path of paths) {
      this.authors.add(path, pull.author, sign);
      for (const reviewer of reviewers) this.reviewers.add(path, reviewer, sign);
    }
  }
}

/** Who reviewed, authored and merged in each module in the last year. */
export class Ownership extends SlidingWindow {
  readonly moduleReviewers: Tally = new Tally();
  readonly moduleAuthors: Tally = new Tally();
  private readonly authorModules = new Tally();
  private readonly moduleMergers = new Tally();
  /** In the whole repository, by role. */
  private readonly totals = new Tally();
  /** One path from each change, by which to ask who owns a module. */
  private readonly modulePaths = new Tally();
  private moduleOf: RepositoryContext["moduleOf"];

  constructor(index: HistoryIndex) {
    super(index, YEAR);
  }

  /** A different `moduleOf` function means counting the year again, so callers keep theirs between queries. */
  override moveTo(query: Query): this {
    if (query.context.moduleOf !== this.moduleOf) {
      this.empty();
      this.moduleOf = query.context.moduleOf;
    }
    return super.moveTo(query);
  }

  busiestReviewers(limit: number): Login[] {
    return [...this.totals.row("reviewed")]
      .sort(([first, firstCount], [second, secondCount]) => secondCount - firstCount || (first < second ? -1 : 1))
      .slice(0, limit)
      .map(([login]) => login);
  }

  /**
   * Returns the first of these that names anyone: the module's code owners, the people with maintain or admin
   * permission, those who merged in the module, and those who merged anywhere.
   */
  maintainersOf(change: ModuleChange | undefined, context: RepositoryContext): ReadonlySet<Login> | undefined {
    const paths = change?.paths.slice(0, MAX_OWNER_LOOKUPS) ?? [];
    const owners = new Set(paths.flatMap((path) => context.ownersOf?.(path) ?? []));
    if (owners.size > 0) return owners;
    if (context.maintainers?.size) return context.maintainers;
    const moduleMergers = change && this.moduleMergers.row(change.module);
    const mergers = moduleMergers?.size ? moduleMergers : this.totals.row("merged");
    return mergers.size > 0 ? new Set(mergers.keys()) : undefined;
  }

  /** Of the modules that a team has changed, those where it wrote most changes or makes up most of the owners. */
  modulesOf(team: ReadonlySet<Login>, ownersOf: RepositoryContext["ownersOf"]): string[] {
    const modules: string[] = [];
    for (const [module, byTeam] of this.authorModules.sum(team)) {
      let byAnyone = 0;
      for (const count of this.moduleAuthors.row(module).values()) byAnyone += count;
      const owners = ownersOf?.([...this.modulePaths.row(module).keys()].reduce(earlierName)) ?? [];
      const teamOwners = owners.filter((owner) => team.has(owner));
      if (2 * byTeam > byAnyone || 2 * teamOwners.length > owners.length) modules.push(module);
    }
    return modules;
  }

  protected count(pull: PullRequest, sign: 1 | -1): void {
    const reviewers = peopleIn(pull.reviews);
    const merger = pull.mergedBy !== undefined && isPerson(pull.mergedBy) ? pull.mergedBy : undefined;
    if (merger) this.totals.add("merged", merger, sign);
    for (const reviewer of reviewers) this.totals.add("reviewed", reviewer, sign);
    const change = mainModule(changedPaths(pull), this.moduleOf);
    if (!change) return;
    for (const reviewer of reviewers) this.moduleReviewers.add(change.module, reviewer, sign);
    if (merger) this.moduleMergers.add(change.module, merger, sign);
    if (!isPerson(pull.author)) return;
    this.moduleAuthors.add(change.module, pull.author, sign);
    this.authorModules.add(pull.author, change.module, sign);
    this.modulePaths.add(change.module, change.paths.reduce(earlierName), sign);
  }
}

function earlierName(first: string, second: string): string {
  return second < first ? second : first;
}
