/** Keeps each repository's stored config in step with GitHub. The dashboard and background jobs use the stored one. */
import type { Client } from "../../github/client/client.js";
import { readConfigFilesOfEach } from "../../github/config-files.js";
import { namedPeople } from "../../policy/config/team-names.js";
import { mapStoredConfigs, type Repository } from "../../store/repositories.js";
import { configInForce } from "../caches/config-in-force.js";
import { job } from "../job-catalogue.js";
import type { Services } from "../services.js";

/**
 * Reads and stores the configs of one installation's repositories, 50 to a query. If any changed, it queues a sweep.
 */
export async function recordConfigs(
  { database: { sql }, queue }: Services,
  client: Client,
  repositories: readonly Repository[],
  revisions: { own: string; defaults: string } = { own: "HEAD", defaults: "HEAD" },
): Promise<void> {
  const readings = await readConfigFilesOfEach(client, repositories, revisions);
  const ids = repositories.map(({ id }) => id);
  const before = await mapStoredConfigs(sql, ids);
  for (const [position, files] of readings.entries()) {
    const { id: repositoryId, installationId, namedPeople: kept } = repositories[position]!;
    const { config } = files ? await configInForce(sql, repositoryId, files) : {};
    // If the config now names other people, a sync updates the stored history to match. See `finishPass`.
    if (config && namedPeople(config).join() !== kept.join())
      await queue.add(job("sync", { installationId, repositoryId }));
  }
  const after = await mapStoredConfigs(sql, ids);
  const changed = repositories.find(({ id }) => before.get(id) !== after.get(id));
  if (changed) await queue.add(job("follow-up", { installationId: changed.installationId }));
}
