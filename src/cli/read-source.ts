import { existsSync } from "node:fs";
import { InputError } from "../history/input-error.js";
import { withNamedPeople } from "../history/people.js";
import type { Time } from "../history/time.js";
import { DEFAULT_CONFIG } from "../policy/config/schema.js";
import { namedPeople } from "../policy/config/team-names.js";
import type { OfflineOptions } from "./arguments.js";
import { type GivenSettings, type HistorySource, isOnGitHub } from "./source.js";

/**
 * Reads the history file or repository that `typed` names or, without it, this clone's repository. `from` limits how
 * far back GitHub is read; a file is always read whole.
 */
export async function readSource(typed: string | undefined, given: GivenSettings, from?: Time): Promise<HistorySource> {
  if (typed === undefined || isOnGitHub(typed)) {
    const { openRepository, readGitHubSource } = await import("./github-source.js");
    return readGitHubSource(await openRepository(typed), given, { from });
  }
  requireFile(typed);
  const { readRawHistory } = await import("../history/history-file.js");
  const settings = { config: DEFAULT_CONFIG, ...given };
  const named = namedPeople(settings.config);
  return {
    name: typed,
    pulls: (await readRawHistory(typed)).map((pull) => withNamedPeople(pull, named)),
    settings,
    notes: [],
  };
}

export function requireFile(path: string): void {
  if (existsSync(path)) return;
  throw new InputError(`There is no file ${path}. SOURCE is a history file, or a repository as OWNER/REPO.`);
}

/** Reads the files that `--config`, `--codeowners` and `--weights` name. Each parser is loaded only if it is needed. */
export async function readGivenSettings({ config, codeowners, weights }: OfflineOptions): Promise<GivenSettings> {
  const given: GivenSettings = {};
  if (config !== undefined) given.config = await (await import("./config-file.js")).readConfigFile(config);
  if (codeowners !== undefined) {
    given.codeowners = await (await import("./config-file.js")).readCodeownersFile(codeowners);
  }
  if (weights !== undefined) {
    given.weights = await (await import("../training/blend/weights-file.js")).readWeightsFile(weights);
  }
  return given;
}
