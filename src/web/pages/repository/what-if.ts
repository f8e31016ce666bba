// Works out whom the bot would ask to review a change that has no pull request yet.
import { configInForce } from "../../../bot/caches/config-in-force.js";
import { AppFacts } from "../../../bot/facts.js";
import type { Services } from "../../../bot/services.js";
import { mergeTries } from "../../../engine/retries.js";
import { ReviewerSelection } from "../../../engine/reviewer-selection.js";
import { readConfigFiles } from "../../../github/config-files.js";
import { findDefaultCodeowners } from "../../../github/default-codeowners.js";
import { InputError } from "../../../history/input-error.js";
import { HISTORY_LIMITS } from "../../../history/limits.js";
import { GHOST, nameKey } from "../../../history/people.js";
import type { Time } from "../../../history/time.js";
import type { Login, PullRequest } from "../../../history/types.js";
import { likelyMeant } from "../../../policy/config/problems.js";
import type { Config } from "../../../policy/config/schema.js";
import { subjectAtOpening } from "../../../policy/repository-context.js";
import { skipReason } from "../../../policy/skip.js";
import { readTypedChange, type TypedChange } from "../../../policy/typed-change.js";
import type { Decision, Directory } from "../../../policy/types.js";
import { Changes } from "../../../ranking/changes.js";
import type { HistoryIndex } from "../../../ranking/history-index.js";
import { whole } from "../../components/format.js";
import { whyNobodyIsAsked } from "../audience.js";
import type { VisibleRepository } from "../page.js";

/** A change that has no pull request yet. `paths` and `author` are as they were typed. */
export interface Question extends Pick<PullRequest, "title" | "labels" | "lines"> {
  paths: string;
  author: string;
  /** The viewer's login, which is taken as the author if none was typed. */
  viewer: Login;
}

export interface WhatIf extends TypedChange {
  author: Login;
  decision: Decision;
  /** The people and teams whom GitHub would request by itself. */
  codeOwners: string[];
}

/** GitHub lists at most this many of a pull request's files. */
const MAX_PATHS = 3_000;
/** Typed as the author, this stands for someone with no history. */
const NEWCOMER = "newcomer";

/**
 * Returns the first decision that the bot would make on such a pull request now, or a sentence that says why there is
 * none. Nobody is asked, and nothing is recorded.
 */
export async function decideWhatIf(
  services: Services,
  visible: VisibleRepository,
  question: Question,
): Promise<WhatIf | string> {
  const { database, clock } = services;
  const { repository } = visible;
  const { client } = await services.github.asInstallation(repository.installationId);
  const [{ index }, configFiles, codeownersFile, directory] = await Promise.all([
    services.graphs.current(repository.id),
    readConfigFiles(client, repository),
    findDefaultCodeowners(client, repository),
    services.directories.of(repository),
  ]);
  const change = readChange(index, question.paths, clock());
  if (typeof change === "string") return change;
  const author = nameKey(question.author) === "" ? question.viewer : findAuthor(question.author, index, directory);
  if (typeof author !== "string") return author.problem;
  if (!configFiles) return "GitHub no longer finds this repository.";
  const inForce = (await configInForce(database.sql, repository.id, configFiles)).config;
  if (!inForce) return whyNobodyIsAsked(services, visible, { kind: "broken-config" });

  // The answer ignores `mode`. If no labels were typed it also ignores `skip.unlessLabels`, since one could be added.
  const unlessLabels = question.labels ? inForce.skip.unlessLabels : [];
  const config: Config = { ...inForce, mode: "request", skip: { ...inForce.skip, unlessLabels } };
  const { title, labels } = question;
  const { lines, fileLines } = question.lines === undefined ? change : { lines: question.lines, fileLines: undefined };
  const pull: PullRequest = {
    number: index.pulls.reduce((highest, { number }) => Math.max(highest, number), 0) + 1,
    ...{ author, title, labels, lines, fileLines, createdAt: clock(), files: change.files, renames: change.renames },
    ...{ laterFiles: [], commits: [], reviews: [], comments: [], reviewComments: [] },
  };
  const skip = skipReason(config, pull, false, directory);
  if (skip) return whyNobodyIsAsked(services, visible, { kind: "skipped", skip });

  const facts = new AppFacts(services, client, repository, codeownersFile);
  const people = await facts.people(pull);
  const subject = subjectAtOpening(config, people, pull);
  const selection = await ReviewerSelection.begin({ client, repository, facts, clock }, config, subject);
  return {
    ...change,
    author,
    decision: mergeTries(undefined, await selection.preview({ kind: "fill" })),
    codeOwners: [
      ...subject.reviewers.requested,
      ...subject.reviewers.requestedTeams.map((slug) => `${repository.owner}/${slug}`),
    ],
  };
}

/** Returns the change that the typed or pasted paths describe, or a sentence that says what is wrong with them. */
function readChange(index: HistoryIndex, typed: string, at: Time): TypedChange | string {
  try {
    const change = readTypedChange(index, [typed], at);
    return problemWith(change.paths) ?? change;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

function problemWith(paths: readonly string[]): string | undefined {
  const { pathDepth, pathLength } = HISTORY_LIMITS;
  if (paths.length === 0) return "Give at least one file or directory.";
  if (paths.length > MAX_PATHS) {
    return `That is ${whole(paths.length)} paths. Give ${whole(MAX_PATHS)} at most, or name their directories.`;
  }
  if (paths.some((path) => path.length > pathLength || path.split("/").length > pathDepth)) {
    return `A path may be ${whole(pathLength)} characters long and ${pathDepth} directories deep at most.`;
  }
  return paths.some((path) => /\p{Cc}/u.test(path)) ? "A path cannot hold control characters." : undefined;
}

/**
 * Returns the typed author's login. An unknown name is refused, since a typo could make the real author their own
 * reviewer.
 */
function findAuthor(typed: string, index: HistoryIndex, directory: Directory): Login | { problem: string } {
  const key = nameKey(typed);
  const known = [...(directory.access?.keys() ?? []), ...index.view(Changes).byAuthor.keys()];
  const found = known.find((login) => nameKey(login) === key) ?? directory.formerLogins?.get(key);
  if (found || key.endsWith("[bot]")) return found ?? key;
  if (key === NEWCOMER) return GHOST;
  const meant = likelyMeant(key, known);
  const hint = meant ? `Did you mean ${meant}?` : `For someone new, write ${NEWCOMER}.`;
  return { problem: `Nobody called ${typed.trim()} has access to this repository or has written in it. ${hint}` };
}
