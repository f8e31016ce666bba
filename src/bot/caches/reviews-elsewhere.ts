import { DAY, MINUTE, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Sql } from "../../store/database/database.js";
import type { Repository } from "../../store/repositories.js";
import { countReviews, listRepositoryIds, type ReviewCount } from "../../store/workloads.js";
import { FreshCache } from "./fresh-cache.js";

export interface RecentReviews {
  all: ReadonlyMap<Login, number>;
  ofAuthor: ReadonlyMap<Login, number>;
}

const RECENT = 90 * DAY;

/** Recent reviews in an organisation's other repositories. */
export class ReviewsElsewhere {
  private readonly counts: FreshCache<ReviewCount[]>;

  constructor(
    private readonly sql: Sql,
    private readonly clock: () => Time,
  ) {
    this.counts = new FreshCache({ max: 100, lifetime: 10 * MINUTE }, clock);
  }

  /**
   * Returns each person's reviews elsewhere in 90 days. Private repositories do not count for a public one's reasons.
   */
  async around(repository: Repository, author: Login): Promise<RecentReviews> {
    const { id, installationId, directoryVersion } = repository;
    const since = this.clock() - RECENT;
    const [all, ofAuthor, visible] = await Promise.all([
      this.counts.get([installationId, directoryVersion], () => countReviews(this.sql, installationId, since)),
      countReviews(this.sql, installationId, since, author),
      listRepositoryIds(this.sql, installationId, repository.private),
    ]);
    const others = new Set(visible.filter((other) => other !== id));
    const total = (counts: readonly ReviewCount[]): Map<Login, number> => {
      const totals = new Map<Login, number>();
      for (const { repositoryId, login, count } of counts) {
        if (others.has(repositoryId)) totals.set(login, (totals.get(login) ?? 0) + count);
      }
      return totals;
    };
    return { all: total(all), ofAuthor: total(ofAuthor) };
  }
}
