import { BULK_FILE_COUNT } from "../history/clean.js";
import { directoryOf } from "../history/paths.js";
import { YEAR } from "../history/time.js";
import type { Login } from "../history/types.js";
import { Changes } from "../ranking/changes.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Query } from "../ranking/ranker.js";

const MOST_FILES = 100;
const MOST_CHANGES = 100;

export interface KnownFile {
  path: string;
  /** How many of the past year's changes to it each person wrote or reviewed. */
  changesBy: ReadonlyMap<Login, number>;
}

/** Who knows each of a pull request's files. Of a great many, an even sample stands for the rest. */
export function knowledgeOf(index: HistoryIndex, query: Query): KnownFile[] {
  const { files } = query.pull;
  const step = Math.ceil(files.length / MOST_FILES);
  const sample = files.toSorted().filter((_, position) => position % step === 0);
  return sample.map((path) => ({ path, changesBy: changesTo(index, query, path) }));
}

/** The same for the directories that hold those files. A file at the root stands for itself. */
export function knowledgeAround(index: HistoryIndex, query: Query, files: readonly KnownFile[]): KnownFile[] {
  const paths = new Set(files.map(({ path }) => directoryOf(path) || path));
  return Array.from(paths, (path) => ({ path, changesBy: changesTo(index, query, path) }));
}

function changesTo(index: HistoryIndex, { pull, at }: Query, path: string): Map<Login, number> {
  const changesBy = new Map<Login, number>();
  for (const change of index.view(Changes).byPath.get(path)?.latest(at, MOST_CHANGES, pull, YEAR) ?? []) {
    const { author, reviews, files } = change.pull;
    // A reformatting teaches nobody.
    if (files.length > BULK_FILE_COUNT) continue;
    for (const login of new Set([author, ...reviews.map(({ by }) => by)])) {
      changesBy.set(login, (changesBy.get(login) ?? 0) + 1);
    }
  }
  return changesBy;
}
