import type { z } from "zod";
import { PatternList, SLOW_PATTERNS } from "../patterns/pattern-list.js";
import { AUTO_ASSIGN_DEFAULTS, autoAssignSchema, translateAutoAssign } from "./auto-assign.js";
import { readYaml } from "./read-yaml.js";
import { type Config, type ConfigFile, configFileSchema, withDefaults } from "./schema.js";

export { MAX_CONFIG_BYTES } from "./read-yaml.js";

/** File texts. A missing file is left out; an empty one counts as present. */
export interface ConfigTexts {
  organisation?: string;
  repository?: string;
  autoAssign?: string;
}

export interface ConfigProblem {
  file: keyof ConfigTexts;
  line: number;
  /** Names the cause and the likely fix. It quotes what the user wrote. */
  message: string;
}

export type LoadedConfig = { config: Config; problems: [] } | { config?: undefined; problems: ConfigProblem[] };

/** Lists that a repository adds to, so that naming one more person does not bring back everyone else. */
const ADDITIVE_KEYS: ReadonlySet<string> = new Set<keyof ConfigFile>(["exclude", "bots", "absences", "ignoreFiles"]);

const checkedFileSchema = configFileSchema.refine(({ rules, ignoreFiles, modules, skip, people }) => {
  const learning = Object.values(people).map((person) => person.learning ?? []);
  const lists = [...rules.map((rule) => rule.paths), ignoreFiles, skip.paths, ...Object.values(modules), ...learning];
  return new PatternList(lists.flat()).isQuick;
}, `${SLOW_PATTERNS}. Merge them into fewer.`);

/** The repository's keys over the organisation's. `autoAssign` is read only where the repository has no file. */
export function loadConfig(files: ConfigTexts): LoadedConfig {
  const problems: ConfigProblem[] = [];
  const read = <Schema extends z.ZodType>(file: keyof ConfigTexts, schema: Schema): z.input<Schema> | undefined => {
    const text = files[file];
    if (text === undefined) return undefined;
    const result = readYaml(text, schema);
    for (const problem of result.problems) problems.push({ file, ...problem });
    return result.value;
  };
  const organisation = read("organisation", checkedFileSchema);
  const repository = read("repository", checkedFileSchema);
  const autoAssign = files.repository === undefined ? read("autoAssign", autoAssignSchema) : undefined;
  if (problems.length > 0) return { problems };
  const layers = autoAssign
    ? [AUTO_ASSIGN_DEFAULTS, organisation, translateAutoAssign(autoAssign)]
    : [organisation, repository];
  return {
    config: withDefaults(layers.reduce<Keys>((merged, layer) => overlay(merged, layer ?? {}, ADDITIVE_KEYS), {})),
    problems: [],
  };
}

type Keys = Record<string, unknown>;

/** Maps merge key by key. Anything else is replaced, apart from the additive lists. */
function overlay(base: Keys, top: Keys, additive?: ReadonlySet<string>): Keys {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(top)) {
    const under = merged.get(key);
    if (isKeys(value)) merged.set(key, overlay(isKeys(under) ? under : {}, value));
    else if (additive?.has(key) && Array.isArray(under)) merged.set(key, under.concat(value));
    else if (value !== undefined) merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

function isKeys(value: unknown): value is Keys {
  return typeof value === "object" && !Array.isArray(value);
}
