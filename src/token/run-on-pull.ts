// Does all that is due on one pull request, once, as the app would. The command `assign` and the Action both call this.

import { setTimeout as sleep } from "node:timers/promises";
import type { CommandComment } from "../engine/commands/call.js";
import { runCommand } from "../engine/commands/run.js";
import type { FileProblem } from "../engine/config-in-force.js";
import { ensureReviewers, USUAL_WAITS } from "../engine/ensure-reviewers.js";
import { listProblems } from "../engine/messages/config-check.js";
import { fullName, statusOf } from "../github/client/client.js";
import { patiently } from "../github/client/token-client.js";
import { InputError } from "../history/input-error.js";
import type { Login } from "../history/types.js";
import type { Config } from "../policy/config/schema.js";
import { type Audience, OPERATOR, repositoryAudience } from "../policy/output/audience.js";
import { redact } from "../policy/output/redact.js";
import { describeLeftAlone, describeWait } from "../policy/output/state-wording.js";
import type { ReviewState } from "../policy/review-state/types.js";
import { notesOnTeams, STRONGER_TOKEN, unseenExclusions } from "./blind-spots.js";
import type { TokenFacts } from "./facts.js";
import { notesAfter } from "./noted-state.js";
import { versionOf } from "./notes.js";
import { lookAtPull, type Past, type TokenPullContext } from "./pull-context.js";
import { ReviewersChanged, type Run, type Write } from "./pull-effects.js";

export interface RunOptions extends Omit<Past, "upgradedAt"> {
  isDry: boolean;
  /** A command to carry out first, unless an earlier run has already answered it. */
  command?: CommandComment;
}

export interface RunResult {
  number: number;
  /** If this is true, nothing was written, and `steps` lists what would have been. */
  isDry: boolean;
  steps: Write[];
  /** The people and teams that this run picked, whether or not the mode let it request them. */
  picks: { people: Login[]; teams: string[] };
  /** Sentences that say why there was nothing to do. They apply only if `steps` is empty. */
  idleReason: string;
}

/** The token may read, but not write. */
export class WriteRefused extends InputError {}

export class BrokenConfig extends InputError {
  constructor(problems: readonly FileProblem[]) {
    super(`The config is broken, so nobody was requested.\n${listProblems(problems)}`);
  }
}

const MAX_EXTRA_LOOKS = 3;
const STANDS_DOWN =
  "The Reviewgraph app has commented there and looks after it. Use the app or the Action on a repository, not both.";

/** Carries out the command, if there is one, and then the pull request's next actions. Returns what was done. */
export async function runOnPull(facts: TokenFacts, number: number, options: RunOptions): Promise<RunResult> {
  const { repository, reporter, tokenName } = facts.session;
  const run: Run = { isDry: options.isDry, looksLeft: MAX_EXTRA_LOOKS, steps: [], decisions: [] };
  const refusal = new WriteRefused(
    `${tokenName} may not write to the pull requests of ${fullName(repository)}, so nobody was requested.`,
  );
  if (repository.archived) return resultOf(number, run, OPERATOR, "The repository is archived.");
  const directory = await facts.directory();
  if (!run.isDry && !directory.access) {
    throw new WriteRefused(
      `${tokenName} may not write to ${fullName(repository)}, or may not list its collaborators. It takes write access ` +
        "and, for a classic token, the scopes `repo` and `read:org`.",
    );
  }

  let { command } = options;
  let [isFirstLook, hasWaited] = [true, run.isDry];
  const look = async (): Promise<RunResult | undefined> => {
    const stepsBefore = run.steps.length;
    const context = await lookAtPull(facts, number, run, options);
    const { pull, config, thread } = context;
    const notes = (await facts.notes()).pulls;
    if (context.isApps) {
      notes.set(number, { decisions: [], version: versionOf(pull), isApps: true });
      return resultOf(number, { ...run, decisions: [] }, OPERATOR, STANDS_DOWN);
    }
    // The bot's reaction marks a command as answered. A command that was answered or deleted is not carried out.
    const isOpen = thread.some(({ id, hasOwnReaction }) => id === command?.commentId && !hasOwnReaction);
    if (isFirstLook && !isOpen) command = undefined;
    isFirstLook = false;
    if (config) await guardExclusions(facts, context, config, command);
    if (command) await runCommand(context, command);
    command = undefined;
    if (!config) throw new BrokenConfig(context.problems);

    const waits = hasWaited ? undefined : { ...USUAL_WAITS, waited: Math.max(0, facts.clock() - pull.updatedAt) };
    const progress = await ensureReviewers(context, config, { ...context.past, waits });
    const { state, untried } = progress;
    facts.update(context.pull);
    if (typeof untried === "object") {
      hasWaited = true;
      return sleep(untried.wait, undefined);
    }
    const willRequestAgain = state.reviewers.some(({ steps }) => steps.some(({ kind }) => kind === "request-again"));
    await context.comments.saveLog({ withHead: willRequestAgain });
    const audience = repositoryAudience(context, config, directory);
    if (!run.isDry) notes.set(number, notesAfter(context, config, audience, progress));
    // An overlapping run may have chosen the same person, or overwritten the header. Returning nothing makes this run
    // look again, which mends both.
    const hasChanged = run.steps.slice(stepsBefore).some(({ kind }) => kind === "request" || kind === "remove");
    if (hasChanged && !run.isDry && run.looksLeft-- > 0) return undefined;
    return resultOf(number, run, audience, idleReason(state, audience));
  };
  for (;;) {
    // After a failure, the whole look is repeated. It finishes what was begun, and makes no write twice.
    const result = await patiently(look, reporter.onLimit).catch((error: Error) => {
      if (error instanceof ReviewersChanged) return undefined;
      if (error instanceof InputError) throw error;
      if (statusOf(error) === 403) throw refusal;
      if (statusOf(error) === undefined && !("errors" in error) && error.name !== "TimeoutError") throw error;
      throw new InputError(`GitHub failed on #${number}: ${error.message}\nRun it again.`);
    });
    if (result) return result;
  }
}

/**
 * Makes ranking throw if the config rules people out through a team whose members the token cannot read. Anything that
 * needs no ranking still works, such as `help` or finding that nothing is due.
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
      // The error is also posted as a reply, because nobody reads the log of a run that a comment started.
      if (command) await context.effects.comment("unseen-team", message("a team"));
      throw new InputError(message(isDiscreet ? "a team" : unseen.join(", ")));
    },
  };
}

/**
 * Returns what a run did, redacted for `audience`, since anyone who can read the repository can read a workflow's log.
 */
function resultOf(number: number, run: Run, audience: Audience, reason: string): RunResult {
  const made = run.decisions.filter(({ completed }) => completed).map(({ decision }) => redact(decision, audience));
  const people = made.flatMap(({ picks }) => picks.map(({ login }) => login));
  const teams = made.flatMap(({ teamPicks }) => teamPicks);
  const steps = run.steps.map((step) =>
    step.kind === "request" ? { ...step, teams: step.teams.filter((slug) => teams.includes(slug)) } : step,
  );
  return { number, isDry: run.isDry, steps, picks: { people, teams }, idleReason: reason };
}

function idleReason(state: ReviewState, audience: Audience): string {
  if (state.leftAlone) return describeLeftAlone(state.leftAlone, audience);
  return describeWait(state, audience, (time) => new Date(time).toISOString().slice(0, 10)).why.join(" ");
}

/** Returns one line for each step, such as "Requested bob on #12.", without the text of comments. */
export function describeRun({ number, isDry, steps, picks, idleReason: reason }: RunResult): string[] {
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
  const clause = reason.replace(/^(It|The|Nobody) /, (word) => word.toLowerCase());
  return lines.length > 0 ? lines : [`Nothing to do for #${number}: ${clause}`];
}

const VERBS: Record<Write["kind"], [done: string, planned: string]> = {
  request: ["Requested", "request"],
  remove: ["Removed", "remove"],
  assign: ["Assigned", "assign"],
  comment: ["Wrote", "write"],
};
