import { mapKnowledge } from "../../../backtest/knowledge.js";
import type { Services } from "../../../bot/services.js";
import { BULK_FILE_COUNT } from "../../../history/clean.js";
import { YEAR } from "../../../history/time.js";
import { listChanges } from "../../../store/dashboard/changes.js";
import type { Repository } from "../../../store/repositories.js";
import type { Site } from "../../auth/site.js";
import type { ListedDependence } from "../../components/knowledge.js";
import { activeIds } from "../open-work.js";
import { repositoryPath } from "../page.js";

const PULLS_READ = 1_000;

/** The directories that depend on one reviewer, in the organisation's latest pull requests. Most changed first. */
export async function readDependences(
  { database, clock }: Services,
  site: Site,
  repositories: readonly Repository[],
): Promise<ListedDependence[]> {
  const most = { pulls: PULLS_READ, files: BULK_FILE_COUNT };
  const changes = await listChanges(database.sql, activeIds(repositories), clock() - YEAR, most);
  return repositories
    .flatMap((repository) => {
      const { dependences } = mapKnowledge(changes.filter(({ repositoryId }) => repositoryId === repository.id));
      const link = { name: repository.name, href: repositoryPath(site, repository) };
      return dependences.map((dependence) => ({ ...dependence, repository: link }));
    })
    .sort((first, second) => second.changes - first.changes);
}
