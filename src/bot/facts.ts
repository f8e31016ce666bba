import { ownerEmails } from "../engine/codeowners-cache.js";
import { pathsToAskAbout } from "../engine/path-commits.js";
import { readBranchRules } from "../github/branch-rules.js";
import type { Client } from "../github/client/client.js";
import { orElse } from "../github/client/optional.js";
import type { CodeownersFile } from "../github/codeowners-file.js";
import type { Account } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { Branches } from "../policy/conditions.js";
import type { Config } from "../policy/config/schema.js";
import type { FactsProvider, HistoryFacts, LoadFacts, PeopleFacts } from "../policy/facts.js";
import { ABANDONED_AFTER } from "../policy/review-state/review-state.js";
import type { Directory } from "../policy/types.js";
import type { WorkElsewhere } from "../ranking/ranker.js";
import { listAbsenceSpans } from "../store/absences.js";
import type { Sql } from "../store/database/database.js";
import { takesOneReviewer } from "../store/one-reviewer.js";
import { findRepository, type Repository } from "../store/repositories.js";
import { listLoads, type OrganisationLoad } from "../store/workloads.js";
import { fetchPathCommits } from "./caches/path-commits.js";
import type { RecentReviews } from "./caches/reviews-elsewhere.js";
import type { Services } from "./services.js";

/** Provides the facts about one repository for the app, from its database and caches. */
export class AppFacts implements FactsProvider {
  /** `history` reads these for `load`, which may run under the organisation's lock and so must be quick. */
  private recentReviews: RecentReviews = { all: new Map(), ofAuthor: new Map() };

  constructor(
    private readonly services: Services,
    private readonly client: Client,
    private repository: Repository,
    private readonly codeownersFile: CodeownersFile | undefined,
    /** The people on the pull request in question, if there is one. */
    private readonly accounts: readonly Account[] = [],
  ) {}

  async people(pull: PullRequest & Branches, { fresh = false }: { fresh?: boolean } = {}): Promise<PeopleFacts> {
    const { services, client } = this;
    const { sql } = services.database;
    if (fresh) await services.directories.distrust(this.repository);
    // The row is read again, since this job may have found a rename, which outdates the cached directory.
    this.repository = (await findRepository(sql, this.repository.id)) ?? this.repository;
    const { repository } = this;
    const branch = pull.stackBase ?? pull.baseBranch;
    const [directory, codeowners, absences, branchRules] = await Promise.all([
      services.directories.of(repository),
      services.codeowners.of(client, repository, this.codeownersFile),
      listAbsenceSpans(sql, repository.installationId, services.clock() - ABANDONED_AFTER),
      branch === undefined
        ? undefined
        : orElse(
            services.branchRules.get([repository.id, branch], () => readBranchRules(client, repository, branch)),
            undefined,
          ),
    ]);
    if (codeowners?.refusal) services.log.warn(codeowners.refusal);
    const emails = await services.directories.loginsByEmail(repository, ownerEmails(codeowners, pull.files));
    return {
      codeowners,
      directory: { ...directory, emails },
      absences,
      branchRules,
      mayRegainAccess: await mayRegainAccess(services, repository, directory, this.accounts),
      takesOneReviewer: repository.private && (await takesOneReviewer(sql, repository.id)),
    };
  }

  async history(pull: PullRequest, config: Config): Promise<HistoryFacts> {
    const { services, client, repository } = this;
    const [ranking, recentReviews] = await Promise.all([
      services.graphs.ranking(repository, config.ranker),
      services.reviewsElsewhere.around(repository, pull.author),
    ]);
    this.recentReviews = recentReviews;
    const paths = pathsToAskAbout(ranking.index, config, pull);
    if (!paths) return ranking;
    const source = { sql: services.database.sql, client, repository };
    return { ...ranking, pathCommits: await fetchPathCommits(source, paths, services.clock() + 1) };
  }

  /** For a real pick, `sql` is the transaction that holds the organisation's lock. */
  async load(pull: PullRequest, at: Time, sql: Sql = this.services.database.sql): Promise<LoadFacts> {
    const { installationId, id: repositoryId } = this.repository;
    const loads = await listLoads(sql, { installationId, repositoryId, number: pull.number }, at);
    return {
      workloads: new Map(loads.map((load) => [load.login, load])),
      elsewhere: workElsewhere(loads, this.recentReviews),
    };
  }
}

/**
 * Returns the organisation's members among `accounts` who lack write access, if a team has changed since the last
 * periodic sweep. The change may be a mistake that is about to be undone, so the bot does not replace them yet.
 */
export async function mayRegainAccess(
  { directories }: Services,
  repository: Repository,
  { access }: Directory,
  accounts: readonly Account[],
): Promise<Login[]> {
  const without = accounts.filter(({ login }) => (access?.get(login) ?? "read") === "read");
  if (!repository.teamsChanged || !access || without.length === 0) return [];
  const members = await directories.memberIds(repository);
  return without.filter(({ id }) => members.has(id)).map(({ login }) => login);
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
