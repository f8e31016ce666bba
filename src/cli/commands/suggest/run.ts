import { pullAsOf } from "../../../history/as-of.js";
import { cleanPull } from "../../../history/clean.js";
import { InputError } from "../../../history/input-error.js";
import type { Time } from "../../../history/time.js";
import type { PullRequest } from "../../../history/types.js";
import { loadPapersFor } from "../../../load-papers.js";
import { decide } from "../../../policy/decide.js";
import { OfflineWorld } from "../../../policy/offline-world.js";
import { OPERATOR } from "../../../policy/output/audience.js";
import { redact } from "../../../policy/output/redact.js";
import { HistoryIndex, MEMORY, reachOf } from "../../../ranking/history-index.js";
import { note } from "../../printable.js";
import { readGivenSettings, readSource, requireFile } from "../../read-source.js";
import { type HistorySource, isOnGitHub } from "../../source.js";
import { imaginedPull, justAfter, noteOnSpan } from "./imagined-pull.js";
import type { SuggestOptions } from "./options.js";
import { type Suggestion, suggestionJson, suggestionText } from "./output.js";

export async function suggestCommand(source: string | undefined, options: SuggestOptions): Promise<void> {
  const suggestion =
    isOnGitHub(source) && options.at === undefined
      ? await (await import("./live.js")).suggestLive(source, options)
      : await suggestOffline(await readScene(source, options), options);
  console.log(options.json ? suggestionJson(suggestion) : suggestionText(suggestion));
}

interface Scene extends Pick<HistorySource, "settings"> {
  index: HistoryIndex;
  pull: PullRequest;
}

/** Decides from a history alone: a history file, or a repository's past with `--at`. */
async function suggestOffline({ index, pull, settings }: Scene, options: SuggestOptions): Promise<Suggestion> {
  const config = { ...settings.config, ranker: options.ranker ?? settings.config.ranker };
  const world = new OfflineWorld(index, { ...settings, config, papers: await loadPapersFor(config.ranker) });
  const situation = world.situation(pull, pull.createdAt);
  const decision = decide({ ...world.history(pull, config), config, codeowners: settings.codeowners, situation });
  return { decision: redact(decision, OPERATOR), present: situation.reviewers };
}

/**
 * Reads the history. It is a function of its own so that the uncleaned pull requests are freed before ranking starts.
 */
async function readScene(source: string | undefined, options: SuggestOptions): Promise<Scene> {
  const { author, files } = options;
  if (!isOnGitHub(source)) requireFile(source!);
  const what = isOnGitHub(source) ? "--at" : "a history file";
  if (options.pr !== undefined) throw new InputError("--pr needs a repository, as OWNER/REPO or this clone's.");
  if (author === undefined || files === undefined) {
    throw new InputError(`With ${what}, describe the change with both --author LOGIN and --files PATH...`);
  }
  const from = options.at && options.at - MEMORY;
  const { pulls, settings, notes } = await readSource(source, await readGivenSettings(options), from);
  const at: Time = options.at ?? justAfter(pulls);
  const { since } = reachOf(
    pulls.map(({ createdAt }) => createdAt),
    at,
  );
  const known = pulls.filter(({ createdAt }) => since <= createdAt && createdAt < at);
  const index = new HistoryIndex(known.map((pull) => pullAsOf(cleanPull(pull), at)));
  for (const text of [...notes, ...noteOnSpan(known, pulls, at)]) note(text);
  return { index, settings, pull: imaginedPull(index, at, { ...options, author, change: files }) };
}
