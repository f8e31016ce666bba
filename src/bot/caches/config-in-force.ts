import { type ConfigInForce, linguistMarksIn, parseConfigFiles } from "../../engine/config-in-force.js";
import type { ConfigFiles } from "../../github/config-files.js";
import { saveConfigReading } from "../../store/configs.js";
import type { Sql } from "../../store/database/database.js";

/**
 * Parses and stores the default branch's config files. If they are broken, it returns the last valid config instead.
 */
export async function configInForce(sql: Sql, repositoryId: number, files: ConfigFiles): Promise<ConfigInForce> {
  const { config, problems, hasPrivateDefaults } = parseConfigFiles(files);
  const present = [files.organisation, files.repository, files.autoAssign].filter((file) => file !== undefined);
  const linguist = linguistMarksIn(files);
  const stored = await saveConfigReading(sql, repositoryId, {
    // Having no file is stored as null. Nobody chose the defaults, so they must not replace a first config that is
    // broken.
    config: config && (present.length > 0 ? config : null),
    linguist,
    problems,
    privateDefaults: present.some(({ inherited }) => inherited) ? hasPrivateDefaults : undefined,
  });
  return {
    config: config ?? (stored.config && { ...stored.config, linguist }),
    problems,
    hasPrivateDefaults: hasPrivateDefaults || stored.privateDefaults,
  };
}
