import type { Client } from "../github/client/client.js";
import type { CodeownersFile } from "../github/codeowners-file.js";
import { readPull } from "../github/pulls/read-pull.js";
import type { PullName } from "../github/review-requests.js";
import type { InPull } from "../github/webhook-events.js";
import { cleanPull } from "../history/clean.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { PullKey } from "../store/decisions.js";
import { saveSnapshots } from "../store/history/save-snapshots.js";
import type { Repository } from "../store/repositories.js";
import { type ConfigInForce, configInForce } from "./caches/config-in-force.js";
import { job } from "./jobs/catalogue.js";
import { locateRepository, relocateRepository } from "./jobs/installation.js";
import type { Services } from "./services.js";

/** One job's fresh look at a pull request. */
export interface PullContext extends ConfigInForce {
  services: Services;
  client: Client;
  repository: Repository;
  /** Cleaned. */
  pull: PullSnapshot;
  /** Names the pull request both to GitHub and to the store. */
  address: PullName & PullKey;
  codeownersFile?: CodeownersFile;
}

/**
 * Reads a pull request from GitHub and stores it. A delivery only says where to look: acting on the present state is
 * what makes duplicate, late and reordered ones harmless.
 */
export async function readPullContext(services: Services, where: InPull): Promise<PullContext | undefined> {
  const known = await locateRepository(services, where);
  const context = known && (await visitIn(services, known, where.number));
  if (context !== "moved") return context;
  const moved = await relocateRepository(services, where);
  const retried = moved && (await visitIn(services, moved, where.number));
  if (retried === "moved") throw new Error("GitHub lists this repository under a name that does not lead to it");
  return retried;
}

async function visitIn(
  services: Services,
  repository: Repository,
  number: number,
): Promise<PullContext | "moved" | undefined> {
  const { installationId, id: repositoryId, owner, name } = repository;
  const { client } = await services.github.asInstallation(installationId);
  const reading = await readPull(client, repository, number);
  if (!reading || reading === "moved") return reading;
  const pull = cleanPull(reading.snapshot);
  const isNew = await saveSnapshots(services.database, repositoryId, [pull]);
  if (isNew) await services.queue.add(job("link", { installationId, repositoryId }));
  return {
    services,
    client,
    repository,
    pull,
    address: { owner, name, repositoryId, number },
    codeownersFile: reading.codeowners,
    ...(await configInForce(services.database.sql, repositoryId, reading.configFiles)),
  };
}
