import { type Command, InvalidArgumentError } from "commander";
import type { Contestant } from "../../../backtest/result.js";
import { InputError } from "../../../history/input-error.js";
import { type HypergraphOptions, SCORED_ROLES, type ScoredRole } from "../../../ranking/hypergraph/options.js";
import type { RankerName } from "../../../ranking/ranker.js";
import { listOption, RESEARCH_OPTIONS } from "../../arguments.js";

const MAX_SETTINGS = 50;
const MAX_NEIGHBOURS = 100;
/** The paper's abbreviations for the roles, as `--relations` takes them. */
const RELATIONS = new Map<string, ScoredRole>([
  ["re", "reviewer"],
  ["ct", "committer"],
  ["rc", "reviewCommenter"],
  ["ic", "commenter"],
]);

/** The options that vary the hypergraph ranker, keyed by the field of `HypergraphOptions` that each one sets. */
const EXPERIMENTS = {
  mu: { flag: "mu", help: "μ, how far relevance spreads, from 0 to 0.99", parse: (text) => decimal(text, 0.99) },
  neighbours: { flag: "neighbours", help: "K, the links to similar pull requests", parse: neighbourCount },
  alpha: { flag: "alpha", help: "α, the weight of a repeated event, from 0 to 1", parse: (text) => decimal(text, 1) },
  roleWeights: { flag: "role-weights", help: "re:ct:rc:ic, such as 4:3:1:1", parse: roleWeights },
  relations: { flag: "relations", help: "the relations to keep, such as re+ct+ic", parse: relations },
} satisfies {
  [Key in keyof HypergraphOptions]?: { flag: string; help: string; parse(text: string): HypergraphOptions[Key] };
};

/** One value to try for one hypergraph option. `label` shows it as the user wrote it, such as "mu=0.9". */
interface OptionValue {
  label: string;
  change: Partial<HypergraphOptions>;
}

export type ExperimentOptions = Partial<Record<keyof typeof EXPERIMENTS, OptionValue[]>>;

export function addExperimentOptions(command: Command): void {
  for (const [key, { flag, help, parse }] of Object.entries(EXPERIMENTS)) {
    const setting = (text: string): OptionValue => ({ label: `${flag}=${text}`, change: { [key]: parse(text) } });
    command.addOption(
      listOption(`--${flag} <a,b,c>`, `hypergraph settings to compare: ${help}`, setting).helpGroup(RESEARCH_OPTIONS),
    );
  }
}

export function isStudy(options: ExperimentOptions): boolean {
  return Object.keys(EXPERIMENTS).some((key) => options[key as keyof ExperimentOptions]);
}

/**
 * Returns the rankers to compare. `hypergraph` appears once for each combination of the values given, such as for
 * `--mu`.
 */
export function contestantsFor(
  named: readonly RankerName[] | undefined,
  configured: RankerName,
  options: ExperimentOptions,
): Contestant[] {
  const studies = Object.keys(EXPERIMENTS).flatMap((key) => {
    const settings = options[key as keyof ExperimentOptions];
    return settings ? [settings] : [];
  });
  const rankers = new Set(named ?? [studies.length > 0 ? "hypergraph" : configured]);
  if (studies.length > 0 && !rankers.has("hypergraph")) {
    throw new InputError("The study options apply only to the hypergraph ranker. Add it to --ranker.");
  }
  const count = studies.reduce((product, settings) => product * settings.length, 1);
  if (count > MAX_SETTINGS) throw new InputError(`Those values make ${count} settings; a run takes ${MAX_SETTINGS}.`);

  let variants: Contestant[] = [{ label: "hypergraph", ranker: "hypergraph" }];
  for (const settings of studies) {
    variants = variants.flatMap((variant) =>
      settings.map(({ label, change }) => ({
        ...variant,
        label: `${variant.label} ${label}`,
        hypergraph: { ...variant.hypergraph, ...change },
      })),
    );
  }
  return [...rankers].flatMap((ranker) => (ranker === "hypergraph" ? variants : [{ label: ranker, ranker }]));
}

function decimal(text: string, most: number): number {
  const value = text === "" ? Number.NaN : Number(text);
  if (!(value >= 0 && value <= most)) throw new InvalidArgumentError(`Expected numbers from 0 to ${most}.`);
  return value;
}

function neighbourCount(text: string): number {
  const count = decimal(text, MAX_NEIGHBOURS);
  if (!Number.isInteger(count)) throw new InvalidArgumentError("Expected whole numbers.");
  return count;
}

function roleWeights(text: string): Record<ScoredRole, number> {
  const weights = text.split(":").map((weight) => decimal(weight, 1000));
  if (weights.length !== SCORED_ROLES.length) {
    throw new InvalidArgumentError("Expected reviewer:committer:review commenter:commenter, such as 4:3:1:1.");
  }
  return Object.fromEntries(SCORED_ROLES.map((role, position) => [role, weights[position]])) as Record<
    ScoredRole,
    number
  >;
}

function relations(text: string): ScoredRole[] {
  const roles = text.split("+").map((name) => RELATIONS.get(name.toLowerCase()));
  if (roles.includes(undefined)) {
    throw new InvalidArgumentError(
      "Join any of re (reviews), ct (commits), rc (review comments) and ic (comments) with +.",
    );
  }
  return SCORED_ROLES.filter((role) => roles.includes(role));
}
