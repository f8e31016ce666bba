import { changeTimes, pullAsOf } from "../history/as-of.js";
import { cleanPull } from "../history/clean.js";
import { InputError } from "../history/input-error.js";
import { readTypedPaths } from "../history/paths.js";
import { spellingIn } from "../history/spellings.js";
import type { Time } from "../history/time.js";
import type { PullRequest } from "../history/types.js";
import { decide } from "../policy/decide.js";
import { OfflineWorld } from "../policy/offline-world.js";
import { createRanker } from "../ranking/create-ranker.js";
import { HistoryIndex, MEMORY } from "../ranking/history-index.js";
import { readOfflineSettings } from "./offline-settings.js";
import { loadSource } from "./source.js";
import type { SuggestOptions } from "./suggest.js";
import { noteOnSuggestion } from "./suggest-notes.js";
import { suggestionJson, suggestionText } from "./suggest-output.js";

export async function suggestAction(source: string, options: SuggestOptions): Promise<void> {
  const settings = await readOfflineSettings(options);
  const config = { ...settings.config, ranker: options.ranker ?? settings.config.ranker };
  const { index, pull } = await readScene(source, options);
  const decision = decide({
    index,
    ranker: createRanker(config.ranker, index, { model: config.ranker === "blend" ? settings.weights : undefined }),
    config,
    codeowners: settings.codeowners,
    situation: new OfflineWorld(index, { ...settings, config }).situation(pull, pull.createdAt),
  });
  console.log(options.json ? suggestionJson(decision) : suggestionText(decision));
}

/** Apart from the decision, so that the uncleaned history can be freed before the rankers build theirs. */
async function readScene(source: string, options: SuggestOptions): Promise<{ index: HistoryIndex; pull: PullRequest }> {
  const history = await loadSource(source, { from: options.at && options.at - MEMORY });
  const at = options.at ?? justAfter(history);
  // No ranker looks further back, and the live bot holds no more.
  const known = history
    .filter(({ createdAt }) => at - MEMORY <= createdAt && createdAt < at)
    .map((pull) => pullAsOf(cleanPull(pull), at));
  const pull = imaginedPull(history, at, options);
  const note = noteOnSuggestion(pull, known, history);
  if (note) console.error(`Note: ${note}`);
  return { index: new HistoryIndex(known), pull };
}

/** An empty history has no last event, and only its config and CODEOWNERS can answer: the present serves. */
function justAfter(history: readonly PullRequest[]): Time {
  if (history.length === 0) return Date.now();
  return history.reduce((latest, pull) => Math.max(latest, changeTimes(pull).at(-1)!), -Infinity) + 1;
}

function imaginedPull(history: readonly PullRequest[], at: Time, options: SuggestOptions): PullRequest {
  const author = spellingIn(history, options.author);
  if (author === "") throw new InputError("--author is empty. Give the GitHub login of whoever wrote the change.");
  return {
    number: history.reduce((highest, { number }) => Math.max(highest, number), 0) + 1,
    author,
    createdAt: at,
    // "$(git diff --name-only)" is one argument of many lines.
    files: readTypedPaths(options.files.flatMap((typed) => typed.split("\n"))),
    laterFiles: [],
    commits: [],
    reviews: [],
    comments: [],
    reviewComments: [],
    title: options.title,
    labels: options.labels,
    baseBranch: options.base,
  };
}
