import type { Codeowners } from "../policy/codeowners.js";
import { type Config, DEFAULT_CONFIG } from "../policy/config/schema.js";
import { readWeightsFile } from "../training/blend/weights-file.js";
import type { OfflineOptions } from "./arguments.js";

export interface OfflineSettings {
  config: Config;
  codeowners?: Codeowners;
  weights?: unknown;
}

/** Reads the files that the options name. The YAML parser is loaded only if one of its files is given. */
export async function readOfflineSettings({ config, codeowners, weights }: OfflineOptions): Promise<OfflineSettings> {
  const readers = (): Promise<typeof import("./config-file.js")> => import("./config-file.js");
  return {
    config: config === undefined ? DEFAULT_CONFIG : await (await readers()).readConfigFile(config),
    codeowners: codeowners === undefined ? undefined : await (await readers()).readCodeownersFile(codeowners),
    weights: weights === undefined ? undefined : await readWeightsFile(weights),
  };
}
