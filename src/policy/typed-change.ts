import { changedPaths } from "../history/paths.js";
import { type Time, YEAR } from "../history/time.js";
import { readTypedPaths, type TypedPaths } from "../history/typed-paths.js";
import { Changes } from "../ranking/changes.js";
import type { HistoryIndex } from "../ranking/history-index.js";

/** A change that someone describes by its paths, on the paths page or to `suggest --files`. */
export interface TypedChange extends TypedPaths {
  /** The files to rank by. Rankers compare files, so a directory in the history is replaced by files in it. */
  files: string[];
  /** Those of `paths` that no pull request of the last year changed, under their present or their earlier name. */
  unknown: string[];
}

/** A directory stands for this many of the files that were last changed in it. */
const FILES_FOR_A_DIRECTORY = 10;

/** Throws an `InputError` if what was typed cannot be read with certainty. */
export function readTypedChange(index: HistoryIndex, typed: readonly string[], at: Time): TypedChange {
  const { byPath } = index.view(Changes);
  const read = readTypedPaths(typed, byPath);
  const { paths, renames = [] } = read;
  const recentFiles = (path: string): string[] => {
    const latest = byPath.get(path)?.latest(at + 1, FILES_FOR_A_DIRECTORY, { number: NaN, createdAt: at }, YEAR) ?? [];
    if (path !== "" && !path.endsWith("/")) return latest.length > 0 ? [path] : [];
    const inside = latest.flatMap(({ pull }) => changedPaths(pull).filter((file) => file.startsWith(path)));
    return [...new Set(inside)].slice(0, FILES_FOR_A_DIRECTORY);
  };
  const found = paths.map(recentFiles);
  const files = paths.flatMap((path, position) => (found[position]!.length > 0 ? found[position]! : path));
  const moved = new Set(renames.filter(({ from }) => recentFiles(from).length > 0).map(({ to }) => to));
  return {
    ...read,
    files: [...new Set(files)].filter(Boolean),
    unknown: paths.filter((path, position) => found[position]!.length === 0 && !moved.has(path)),
  };
}
