import type { Logger } from "pino";
import type { CodeownersCache } from "../engine/codeowners-cache.js";
import type { GitHubApp } from "../github/client/github-app.js";
import type { BranchRules } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Database } from "../store/database/database.js";
import type { JobQueue } from "../store/queue/job-queue.js";
import type { Directories } from "./caches/directories.js";
import type { FreshCache } from "./caches/fresh-cache.js";
import type { Graphs } from "./caches/graphs.js";
import type { OwnerAudits } from "./caches/owner-audits.js";
import type { ReviewsElsewhere } from "./caches/reviews-elsewhere.js";
import type { TeamTimesCache } from "./caches/team-times.js";
import type { AppMetrics } from "./metrics.js";
import type { Pacing } from "./pacing.js";
import type { AppSettings } from "./settings.js";

/** What jobs and pages share within one process. */
export interface Services {
  settings: AppSettings;
  pacing: Pacing;
  /**
   * The present time as GitHub sees it, which tests can move. Queue delays and rate limits use the real clock instead.
   */
  clock: () => Time;
  log: Logger;
  metrics: AppMetrics;
  database: Database;
  queue: JobQueue;
  github: GitHubApp;
  graphs: Graphs;
  directories: Directories;
  codeowners: CodeownersCache;
  ownerAudits: OwnerAudits;
  teamTimes: TeamTimesCache;
  /** By repository id and branch. */
  branchRules: FreshCache<BranchRules>;
  reviewsElsewhere: ReviewsElsewhere;
}
