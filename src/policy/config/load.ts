// This folder reads and checks the config. `schema.ts` declares every key, and `read-yaml.ts` reads one file.
//
// This file merges the organisation's file with the repository's. It returns the config in force, or every problem with
// its line.

import type { z } from "zod";
import { expandChoices } from "../patterns/choices.js";
import { patternListOf } from "../patterns/path-filter.js";
import { SLOW_PATTERNS } from "../patterns/pattern-list.js";
import { AUTO_ASSIGN_DEFAULTS, autoAssignSchema, translateAutoAssign } from "./auto-assign.js";
import { byLine, type LineProblem, MAX_PROBLEMS } from "./problems.js";
import { readYaml } from "./read-yaml.js";
import { type Config, type ConfigFile, configFileSchema, highestBareCount, withDefaults } from "./schema.js";
import { namesIn } from "./team-names.js";
import { MAX_RULES } from "./values.js";

export { MAX_CONFIG_BYTES } from "./read-yaml.js";

/** The text of each config file. A missing file is left out, but an empty one counts as present. */
export interface ConfigTexts {
  organisation?: string;
  repository?: string;
  autoAssign?: string;
}

export interface ConfigProblem extends LineProblem {
  file: keyof ConfigTexts;
}

/** `notes` are about settings that have no effect. Unlike a problem, they do not keep the file from being used. */
export type LoadedConfig =
  | { config: Config; problems: []; notes: ConfigProblem[] }
  | { config?: undefined; problems: ConfigProblem[]; notes?: undefined };

const MAX_EXPANDED_CHARACTERS = 256 * 1024;

/**
 * The lists in which a repository's entries are added to the organisation's. Otherwise excluding one more person would
 * bring back everyone whom the organisation excludes.
 */
const ADDITIVE_KEYS: ReadonlySet<string> = new Set<keyof ConfigFile>([
  "exclude",
  "bots",
  "agents",
  "absences",
  "ignoreFiles",
]);

/**
 * Returns the merged config, in which the repository's keys override the organisation's, or else the problems.
 * `autoAssign` is read only if the repository has no file of its own.
 */
export function loadConfig(files: ConfigTexts): LoadedConfig {
  const problems: ConfigProblem[] = [];
  const notes: ConfigProblem[] = [];
  const read = <Schema extends z.ZodType>(file: keyof ConfigTexts, schema: Schema): z.input<Schema> | undefined => {
    const text = files[file];
    if (text === undefined) return undefined;
    const result = readYaml(text, schema);
    for (const problem of result.problems) problems.push({ file, ...problem });
    for (const note of result.notes ?? []) notes.push({ file, ...note });
    return result.value;
  };
  const readOurs = (file: "organisation" | "repository"): ConfigFile | undefined => {
    const value = read(file, configFileSchema);
    const lists = value ? patternListsIn(value) : [];
    const fault = describePatternLimit(lists.flat());
    if (fault) problems.push({ file, line: 1, message: `The file ${fault}. Merge them into fewer.` });
    // `ignoreFiles` comes after the built-in list, so it may start with a "!" pattern.
    const branches = [value?.skip, ...(value?.rules ?? [])].map((section) => section?.baseBranches ?? []);
    const idle = [...lists, ...branches].filter((list) => list !== value?.ignoreFiles);
    for (const [first] of idle.filter((list) => list[0]?.startsWith("!")).slice(0, MAX_PROBLEMS)) {
      const message = `"${first}" has no effect, since nothing comes before it to take back. For everything else, put "*" first.`;
      notes.push({ file, line: lineHolding(files[file]!, first!), message });
    }
    return value;
  };
  const organisation = readOurs("organisation");
  const repository = readOurs("repository");
  const autoAssign = files.repository === undefined ? read("autoAssign", autoAssignSchema) : undefined;
  if (problems.length > 0) return { problems };
  // A file that sets nothing, as when every line is commented out, is not a wish for no reviewers.
  const layers =
    autoAssign && Object.keys(autoAssign).length > 0
      ? [AUTO_ASSIGN_DEFAULTS, organisation, translateAutoAssign(autoAssign)]
      : [organisation, repository];
  if (layers.length > 2 && autoAssign?.addReviewers === undefined) {
    notes.push({ file: "autoAssign", line: 1, message: "Without addReviewers: true, nobody is asked to review." });
  }
  const rules = rulesOf(organisation, layers.at(-1));
  if (rules.length > MAX_RULES) {
    const message = `With the organisation's, there are more than ${MAX_RULES} rules. Merge some, or set inheritRules: false.`;
    return { problems: [{ file: "repository", line: lineHolding(files.repository!, "rules"), message }] };
  }
  if (repository?.rules?.length === 0 && repository.inheritRules === undefined) {
    const message =
      "An empty list keeps any rules that the organisation has. To leave them out, set inheritRules: false.";
    notes.push({ file: "repository", line: lineHolding(files.repository!, "rules"), message });
  }
  const merge = (some: typeof layers): Config =>
    withDefaults(some.reduce<Keys>((merged, layer) => overlay(merged, layer ?? {}, ADDITIVE_KEYS), {}));
  const config = merge([...layers, { rules }]);
  const highest = highestBareCount(config.rules);
  if (highest > config.maxReviewers) {
    const file = repository?.maxReviewers === undefined ? "organisation" : "repository";
    const message = `A rule asks for ${highest} reviewers, and gets only ${config.maxReviewers}. Raise maxReviewers, or lower the rule's count.`;
    notes.push({ file, line: lineHolding(files[file]!, "maxReviewers"), message });
  }
  if (organisation) {
    const own = new Set(Object.values(namesIn(merge(layers.slice(-1)))).flat());
    const inherited = Object.values(namesIn(config))
      .flat()
      .filter((name) => !own.has(name));
    if (inherited.length > 0) config.inheritedNames = inherited;
  }
  return { config, problems: [], notes: notes.sort(byLine) };
}

/**
 * Returns the organisation's rules, and then the repository's. In a repository's file, `inheritRules: false` leaves out
 * the organisation's. In the organisation's file, it leaves them out of each repository that has rules of its own.
 */
function rulesOf(organisation: ConfigFile = {}, own: ConfigFile = {}): NonNullable<ConfigFile["rules"]> {
  const inherits = own.inheritRules ?? (organisation.inheritRules !== false || own.rules === undefined);
  return [...((inherits && organisation.rules) || []), ...(own.rules ?? [])];
}

/** Returns the number of the first line that holds a word outside a comment, in any letter case, or 1 if none does. */
export function lineHolding(text: string, word: string): number {
  const pattern = new RegExp(`^[^#]*(?<![\\w/-])${word.replace(/[^\w]/g, "\\$&")}(?![\\w/-])`, "i");
  return (
    Math.max(
      0,
      text.split(/\r\n?|\n/).findIndex((line) => pattern.test(line)),
    ) + 1
  );
}

function patternListsIn({ rules = [], ignoreFiles = [], modules = {}, skip, people = {} }: ConfigFile): string[][] {
  const learning = Object.values(people).map((person) => person.learning ?? []);
  return [
    ...rules.map((rule) => rule.paths ?? []),
    ignoreFiles,
    skip?.paths ?? [],
    ...Object.values(modules),
    ...learning,
  ];
}

function describePatternLimit(patterns: readonly string[]): string | undefined {
  let characters = 0;
  for (const pattern of new Set(patterns)) {
    characters += expandChoices(pattern).join().length;
    if (characters > MAX_EXPANDED_CHARACTERS)
      return `has over ${MAX_EXPANDED_CHARACTERS / 1024} KiB of patterns, with each choice in { } written out`;
  }
  return patternListOf(patterns).isQuick ? undefined : SLOW_PATTERNS;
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
