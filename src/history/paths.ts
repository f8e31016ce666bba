import type { PullRequest, Rename } from "./types.js";

/** With its closing slash; "" for a file at the root. */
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

/** A path from a history file, as git writes it. Beside slashes, a backslash is part of a name. */
export function readSavedPath(saved: string): string {
  return (saved.includes("/") ? saved : saved.replaceAll("\\", "/")).replace(/^\.?\/(?=.)/, "");
}

/** Every path that a pull request is known to have changed. */
export function changedPaths(pull: PullRequest): readonly string[] {
  return pull.laterFiles.length === 0 ? pull.files : [...new Set([...pull.files, ...pull.laterFiles])];
}

/** A file, then each directory above it, ending in "/". */
export function* pathAndDirectories(path: string): Generator<string> {
  yield path;
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) yield path.slice(0, end + 1);
}
