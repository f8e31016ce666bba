import { presentAndFormerPaths } from "../history/paths.js";
import type { Codeowners } from "../policy/codeowners.js";
import type { Config } from "../policy/config/schema.js";
import type { DecisionInput } from "../policy/decide.js";
import { filesThatCount } from "../policy/ignored-files.js";
import type { Situation } from "../policy/types.js";
import { listAbsences } from "../store/absences.js";
import { findRepository } from "../store/repositories.js";
import type { LiveDirectory } from "./caches/directories.js";
import { fetchPathCommits, hasLittleHistory } from "./caches/path-commits.js";
import type { RecentReviews } from "./caches/reviews-elsewhere.js";
import type { PullContext } from "./pull-context.js";

export interface Facts
  extends Pick<DecisionInput, "index" | "ranker" | "codeowners">,
    Pick<Situation, "away" | "pathCommits"> {
  directory: LiveDirectory;
  recentReviews: RecentReviews;
}

/** Everything slow that a decision needs, read before the organisation's lock is taken. */
export async function gatherFacts(context: PullContext, config: Config): Promise<Facts> {
  const { services, client, pull } = context;
  const { sql } = services.database;
  // Read again, since this very context may have revealed a rename, which ends the cached directory.
  const repository = (await findRepository(sql, context.repository.id)) ?? context.repository;
  const at = services.clock();
  // First, since reading it can reveal a rename, which the graph must then reflect.
  const directory = await services.directories.of(repository);
  const [ranking, codeowners, absences, recentReviews] = await Promise.all([
    services.graphs.ranking(repository, config.ranker),
    services.codeowners.of(client, repository, context.codeownersFile),
    listAbsences(sql, repository.installationId, at),
    services.reviewsElsewhere.around(repository, pull.author),
  ]);
  if (codeowners?.refusal) services.log.warn(codeowners.refusal);
  const paths = presentAndFormerPaths({ ...pull, files: filesThatCount(config, pull.files) });
  const [emails, pathCommits] = await Promise.all([
    services.directories.loginsByEmail(repository, ownerEmails(codeowners, pull.files)),
    hasLittleHistory(ranking.index) ? fetchPathCommits({ sql, client, repository }, paths, at + 1) : undefined,
  ]);
  const away = new Set(absences.map((absence) => absence.login));
  return { ...ranking, codeowners, directory: { ...directory, emails }, away, pathCommits, recentReviews };
}

function ownerEmails(codeowners: Codeowners | undefined, files: readonly string[]): string[] {
  return files.flatMap((file) => codeowners?.ownersOf(file) ?? []).filter((owner) => !owner.startsWith("@"));
}
