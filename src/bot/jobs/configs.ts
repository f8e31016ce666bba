/** Keeps each repository's stored config, which the dashboard and background work go by, in step with GitHub. */
import type { Client } from "../../github/client/client.js";
import { readConfigFilesOfEach } from "../../github/config-files.js";
import { namedPeople } from "../../policy/config/team-names.js";
import { STALE_AFTER } from "../../policy/plan/plan.js";
import { mapStoredConfigs, type Repository } from "../../store/repositories.js";
import { listHeldPulls } from "../../store/waiting-pulls.js";
import { configInForce } from "../caches/config-in-force.js";
import { job } from "../job-catalogue.js";
import type { Services } from "../services.js";

/** For repositories of one installation, at a point for every fifty. Returns those whose config or its problems changed. */
export async function recordConfigs(
  { database: { sql }, queue }: Services,
  client: Client,
  repositories: readonly Repository[],
  revisions: { own: string; defaults: string } = { own: "HEAD", defaults: "HEAD" },
): Promise<Repository[]> {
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
  return repositories.filter(({ id }) => before.get(id) !== after.get(id));
}

/** They may have been waiting for nothing but a change of config, and no delivery of their own will say so. */
export async function revisitHeldPulls(
  { database, queue, clock }: Services,
  installationId: number,
  repositories: readonly Repository[],
): Promise<void> {
  const ids = repositories.map(({ id }) => id);
  const held = await listHeldPulls(database.sql, ids, clock() - STALE_AFTER);
  await queue.add(...held.map((pull) => job("pull", { installationId, ...pull })));
}
