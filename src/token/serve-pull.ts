// Does once what the app would do for a pull request. `assign` and the Action both end here.

import { setTimeout as sleep } from "node:timers/promises";
import type { CommandComment } from "../engine/commands/call.js";
import { runCommand } from "../engine/commands/run.js";
import { type EnsureOptions, ensureReviewers, type Progress, USUAL_WAITS } from "../engine/ensure-reviewers.js";
import { listProblems } from "../engine/messages/config-check.js";
import { statusOf } from "../github/client/client.js";
import { patiently } from "../github/client/token-client.js";
import { InputError } from "../history/input-error.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import { type Audience, OPERATOR, repositoryAudience } from "../policy/output/audience.js";
import { redact } from "../policy/output/redact.js";
import { describeSkip } from "../policy/output/wording.js";
import { notesOnTeams, STRONGER_TOKEN, unseenExclusions } from "./blind-spots.js";
import type { TokenFacts } from "./facts.js";
import { readPullContext, type TokenPullContext } from "./pull-context.js";
import { PlanOutdated, type Run, type Step } from "./pull-effects.js";
import { fullName } from "./session.js";

export interface ServeOptions extends Pick<EnsureOptions, "installedAt" | "observations"> {
  isDry: boolean;
  /** Carried out first, unless an earlier run has. */
  command?: CommandComment;
}

export interface Served {
  number: number;
  /** Nothing was written: `steps` is the plan. */
  isDry: boolean;
  steps: Step[];
  /** Those made now, in any mode. */
  picks: { people: Login[]; teams: string[] };
  /** Why there are no steps, if that is so. */
  idleReason: string;
}

/** The token may read, but not write. */
export class WriteRefused extends InputError {}

const MAX_REPLANS = 3;

export async function servePull(facts: TokenFacts, number: number, options: ServeOptions): Promise<Served> {
  const { repository, reporter, tokenName } = facts.session;
  const run: Run = { isDry: options.isDry, replansLeft: MAX_REPLANS, steps: [], decisions: [] };
  const refusal = new WriteRefused(
    `${tokenName} may not write to the pull requests of ${fullName(repository)}, so nobody was requested.`,
  );
  if (repository.archived) return served(number, run, OPERATOR, "the repository is archived");
  const directory = await facts.directory();
  if (!run.isDry && !directory.access) {
    throw new WriteRefused(
      `${tokenName} may not write to ${fullName(repository)}, or may not list its collaborators. It takes write access ` +
        "and, for a classic token, the scopes `repo` and `read:org`.",
    );
  }

  let { command } = options;
  let [isFirstLook, hasWaited] = [true, run.isDry];
  const look = async (): Promise<Served | undefined> => {
    const context = await readPullContext(facts, number, run);
    const { pull, config, thread } = context;
    // The reaction is the record that a command was answered. One that was deleted is withdrawn.
    const isOpen = thread.some(({ id, hasOwnReaction }) => id === command?.commentId && !hasOwnReaction);
    if (isFirstLook && !isOpen) command = undefined;
    isFirstLook = false;
    if (config) await guardExclusions(facts, context, config, command);
    if (command) await runCommand(context, command);
    command = undefined;
    if (!config)
      throw new InputError(`The config is broken, so nobody was requested.\n${listProblems(context.problems)}`);

    const waits = hasWaited ? undefined : { ...USUAL_WAITS, waited: Math.max(0, facts.clock() - pull.updatedAt) };
    const progress = await ensureReviewers(context, config, { ...options, waits });
    facts.update(context.pull);
    const audience = repositoryAudience(context, config, directory);
    if (typeof progress.untried !== "object")
      return served(number, run, audience, idleReason(context.pull, config, audience, progress));
    hasWaited = true;
    return sleep(progress.untried.wait, undefined);
  };
  for (;;) {
    // A look that fails is taken again whole, which finishes what it began and repeats nothing.
    const result = await patiently(look, reporter.onLimit).catch((error: Error) => {
      if (error instanceof PlanOutdated) return undefined;
      if (error instanceof InputError) throw error;
      if (statusOf(error) === 403) throw refusal;
      if (statusOf(error) === undefined && !("errors" in error) && error.name !== "TimeoutError") throw error;
      throw new InputError(`GitHub failed on #${number}: ${error.message}\nRun it again.`);
    });
    if (result) return result;
  }
}

/**
 * Makes the context refuse to rank anyone if the config rules out people whom the token cannot name. What needs no
 * ranking, such as `help`, or finding that nothing is owed, still works.
 */
async function guardExclusions(
  facts: TokenFacts,
  context: TokenPullContext,
  config: Config,
  command: CommandComment | undefined,
): Promise<void> {
  const directory = await facts.directory();
  const provider = context.facts;
  const isDiscreet = !repositoryAudience(context, config, directory).seesConfig;
  const unseen = unseenExclusions(config, directory);
  context.facts = {
    ...provider,
    async history(pull, rankedBy) {
      const named = { config, codeowners: context.codeowners, files: pull.files };
      if (unseen.length === 0) {
        for (const text of notesOnTeams(named, directory, isDiscreet)) facts.session.reporter.note(text);
        return provider.history(pull, rankedBy);
      }
      const cause = directory.seesTeams ? "Correct the name, or use a token that can see the team." : STRONGER_TOKEN;
      const message = (teams: string): string =>
        `Nobody was picked, since the config rules people out through ${teams}, whose members the token could not ` +
        `read. ${cause} The config can also list the people, under \`teams\`.`;
      // Nobody sees the run that a comment starts.
      if (command) await context.effects.comment("unseen-team", message("a team"));
      throw new InputError(message(isDiscreet ? "a team" : unseen.join(", ")));
    },
  };
}

/** A workflow's log has the readers of the repository. */
function served(number: number, run: Run, audience: Audience, reason: string): Served {
  const made = run.decisions.filter(({ completed }) => completed).map(({ decision }) => redact(decision, audience));
  const people = made.flatMap(({ picks }) => picks.map(({ login }) => login));
  const teams = made.flatMap(({ teamPicks }) => teamPicks);
  const steps = run.steps.map((step) =>
    step.kind === "request" ? { ...step, teams: step.teams.filter((slug) => teams.includes(slug)) } : step,
  );
  return { number, isDry: run.isDry, steps, picks: { people, teams }, idleReason: reason };
}

function idleReason(pull: PullSnapshot, config: Config, { seesConfig }: Audience, { state }: Progress): string {
  const skip = state.leftAlone?.kind === "skipped" && state.leftAlone.skip;
  const isShort = state.requirements.some((requirement) => requirement.isShort);
  if (pull.closedAt !== undefined) return "it is closed";
  if (config.mode === "off" || config.mode === "shadow") return `the config has \`mode: ${config.mode}\``;
  if (skip) return seesConfig ? `it is skipped because ${describeSkip(skip)}` : "the config skips it";
  return isShort ? "nobody else can be asked" : "it is owed nothing more";
}

/** One line for each step, without the comments' text. */
export function describeServed({ number, isDry, steps, picks, idleReason: reason }: Served): string[] {
  const listed = (people: readonly Login[], teams: readonly string[] = []): string =>
    [...people, ...teams.map((slug) => `team ${slug}`)].join(", ");
  const lines = steps.map((step) => {
    const [done, planned] = VERBS[step.kind];
    const object = step.kind === "comment" ? "a comment" : listed(step.people, "teams" in step ? step.teams : []);
    return `${isDry ? `Would ${planned}` : done} ${object} on #${number}.`;
  });
  const picked = listed(picks.people, picks.teams);
  if (picked && !steps.some(({ kind }) => kind === "request"))
    lines.unshift(`Picked ${picked} for #${number}, without requesting them.`);
  return lines.length > 0 ? lines : [`Nothing to do for #${number}: ${reason}.`];
}

const VERBS: Record<Step["kind"], [done: string, planned: string]> = {
  request: ["Requested", "request"],
  remove: ["Removed", "remove"],
  assign: ["Assigned", "assign"],
  comment: ["Wrote", "write"],
};
