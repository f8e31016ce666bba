import type { PullRequest, Rename } from "./types.js";

/** Returns the directory with its closing slash, such as "src/api/", or "" for a file at the root. */
export function directoryOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** A pull request's files, and the names that the renamed ones had before. */
export function presentAndFormerPaths({
  files,
  renames = [],
}: {
  files: readonly string[];
  renames?: readonly Rename[];
}): string[] {
  return [...files, ...renames.map(({ from }) => from)];
}

/** Returns a history file's path as git writes it. Backslashes are Windows separators only if the path has no slash. */
export function readSavedPath(saved: string): string {
  return (saved.includes("/") ? saved : saved.replaceAll("\\", "/")).replace(/^\.?\/(?=.)/, "");
}

/** Every path that a pull request is known to have changed. */
export function changedPaths(pull: PullRequest): readonly string[] {
  return pull.laterFiles.length === 0 ? pull.files : [...new Set([...pull.files, ...pull.laterFiles])];
}

/** Yields a file and each directory above it: "a/b/c.ts", "a/b/", "a/". */
export function* pathAndDirectories(path: string): Generator<string> {
  yield path;
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) yield path.slice(0, end + 1);
}
