// Runs `suggest` for a repository as it is now. It uses the bot's own engine with a token, and changes nothing on
// GitHub.

import { type LiveSubject, ReviewerSelection, subjectOf } from "../../../engine/reviewer-selection.js";
import { fullName } from "../../../github/client/client.js";
import { InputError } from "../../../history/input-error.js";
import type { Codeowners } from "../../../policy/codeowners.js";
import type { Config } from "../../../policy/config/schema.js";
import type { FactsProvider } from "../../../policy/facts.js";
import { OPERATOR } from "../../../policy/output/audience.js";
import { redact } from "../../../policy/output/redact.js";
import { ownersRequested, subjectAtOpening } from "../../../policy/repository-context.js";
import { involvementIn } from "../../../policy/review-state/involvement.js";
import { describeReading, NO_ACCESS_LIST, notesOnTeams } from "../../../token/blind-spots.js";
import { TokenFacts } from "../../../token/facts.js";
import { readPullAsSeen } from "../../../token/pull-context.js";
import type { Session } from "../../../token/session.js";
import { type BranchChange, Clone } from "../../clone.js";
import { configIn, NAME_IT, openRepository, readRepositorySettings } from "../../github-source.js";
import { note, printable } from "../../printable.js";
import { readGivenSettings } from "../../read-source.js";
import type { GivenSettings } from "../../source.js";
import { imaginedPull, justAfter, noteOnSpan } from "./imagined-pull.js";
import type { SuggestOptions } from "./options.js";
import type { Suggestion } from "./output.js";

interface LiveInputs {
  config: Config;
  codeowners?: Codeowners;
  provider: FactsProvider;
  subject: LiveSubject;
}

const MAX_FILES = 3_000;

export async function suggestLive(source: string | undefined, options: SuggestOptions): Promise<Suggestion> {
  const given = await readGivenSettings(options);
  const isOfBranch = options.pr === undefined && options.files === undefined;
  const advice = `${source === undefined ? `${NAME_IT} and ` : ""}say what changed with --pr or --files`;
  const clone = isOfBranch ? await Clone.around(".", advice) : undefined;
  const session = await openRepository(source, clone);
  // Scripts pass both SOURCE and --files. That form gives the same answer whatever is cached, and whenever it is run.
  const isRepeatable = source !== undefined && options.files !== undefined;
  const facts = new TokenFacts(session, { ...given, budget: options.full || isRepeatable ? "whole" : "quick" });
  const { provider, subject, ...settings } =
    options.pr === undefined
      ? await askOfChange(facts, given, options, { isRepeatable, clone })
      : await askOfPull(facts, given, options.pr);
  const config = { ...settings.config, ranker: options.ranker ?? settings.config.ranker };
  const selection = await ReviewerSelection.begin({ ...session, facts: provider, clock: facts.clock }, config, subject);
  const filled = await selection.preview({ kind: "fill" });
  // If the bot would skip this pull request, the user still wants to see who knows its files.
  const { candidates } = filled.skip ? await selection.preview({ kind: "command" }) : filled;

  const [directory, history] = await Promise.all([facts.directory(), facts.history()]);
  const more = history.partialBefore === undefined ? "" : " Each run reads further back, and --full reads it all.";
  console.error(describeReading(history) + more);
  if (!directory.access) note(NO_ACCESS_LIST);
  for (const text of notesOnTeams({ ...settings, files: subject.pull.files }, directory)) note(text);
  return { decision: redact({ ...filled, candidates }, OPERATOR), present: subject.reviewers };
}

async function askOfPull(facts: TokenFacts, given: GivenSettings, number: number): Promise<LiveInputs> {
  const { pull, configFiles, codeownersFile } = await readPullAsSeen(facts, number);
  if (pull.closedAt !== undefined) note(`#${number} is closed.`);
  const codeowners = given.codeowners ?? (await facts.codeowners(codeownersFile));
  const config = configIn(facts.session.repository, configFiles, given.config);
  const provider = facts.provider(codeowners, config);
  const people = await provider.people(pull);
  const reviewers = involvementIn({ pull, config, people, decisions: [], now: facts.clock() });
  // For a draft, we answer as if it were ready, which is when GitHub requests its code owners.
  if (pull.draft) {
    const owners = ownersRequested(config, people.directory, codeowners, pull);
    reviewers.requested = [...new Set([...reviewers.requested, ...owners.requested])];
    reviewers.requestedTeams = [...new Set([...reviewers.requestedTeams, ...owners.requestedTeams])];
  }
  return { config, codeowners, provider, subject: { ...subjectOf(pull, reviewers), draft: false } };
}

async function askOfChange(
  facts: TokenFacts,
  given: GivenSettings,
  options: SuggestOptions,
  { isRepeatable, clone }: { isRepeatable: boolean; clone?: Clone },
): Promise<LiveInputs> {
  const { session } = facts;
  const base = options.base ?? (isRepeatable ? undefined : session.repository.defaultBranch);
  const change = options.files ?? (await branchChange(clone!, session, base!));
  const [settings, { index }, { access }] = await Promise.all([
    readRepositorySettings(facts, given),
    facts.history(),
    facts.directory(),
  ]);
  if (isRepeatable) {
    const moment = justAfter(index.pulls) - 1;
    facts.clock = () => moment;
  }
  const at = facts.clock();
  for (const text of noteOnSpan(index.pulls, index.pulls, at)) note(text);
  const author = options.author ?? session.viewer.login;
  const people = [session.viewer.login, ...(access?.keys() ?? [])];
  const pull = imaginedPull(index, at, { ...options, author, base, change, people });

  const { codeowners } = settings;
  const { skip } = settings.config;
  // A branch has no labels yet, and its title is only a guess.
  const unknowable = { ...(!options.title && { titleWords: [] }), ...(!options.labels && { unlessLabels: [] }) };
  const config = { ...settings.config, skip: isRepeatable ? skip : { ...skip, ...unknowable } };
  const provider = facts.provider(codeowners, config);
  const { directory } = await provider.people(pull);
  return { config, codeowners, provider, subject: subjectAtOpening(config, { directory, codeowners }, pull) };
}

async function branchChange(clone: Clone, { repository }: Session, base: string): Promise<BranchChange> {
  const name = fullName(repository);
  const target = clone.remotes.find((remote) => fullName(remote).toLowerCase() === name.toLowerCase());
  const change = await clone.changeAgainst(base, target?.alias);
  const { length } = change.files;
  if (length === 0) {
    throw new InputError(
      `Nothing here differs from ${base}. Switch to the branch with your work, or say what changed with --pr or --files.`,
    );
  }
  console.error(printable(`${length} ${length === 1 ? "file differs" : "files differ"} from ${base} of ${name}.`));
  if (length > MAX_FILES) note(`Only the first ${MAX_FILES} count, as on GitHub.`);
  return { ...change, files: change.files.slice(0, MAX_FILES) };
}
