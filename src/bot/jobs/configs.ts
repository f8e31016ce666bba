/** Keeps each repository's stored config, which the dashboard and background work go by, in step with GitHub. */
import type { Client } from "../../github/client/client.js";
import { readConfigFilesOfEach } from "../../github/config-files.js";
import { namedPeople } from "../../policy/config/team-names.js";
import { mapStoredConfigs, type Repository } from "../../store/repositories.js";
import { configInForce } from "../caches/config-in-force.js";
import { job } from "../job-catalogue.js";
import type { Services } from "../services.js";

/** Takes repositories of one installation, at a point for every fifty. If any config changed, it starts a sweep. */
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
    // The end of a pass brings the stored history in line with whom the config names.
    if (config && namedPeople(config).join() !== kept.join())
      await queue.add(job("sync", { installationId, repositoryId }));
  }
  const after = await mapStoredConfigs(sql, ids);
  const changed = repositories.find(({ id }) => before.get(id) !== after.get(id));
  if (changed) await queue.add(job("follow-up", { installationId: changed.installationId }));
}
