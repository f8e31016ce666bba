import { pathAndDirectories } from "../history/paths.js";
import { YEAR } from "../history/time.js";
import type { Login } from "../history/types.js";
import { Changes } from "../ranking/changes.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Query } from "../ranking/ranker.js";

const MAX_AREAS = 12;
const RECENT_CHANGES = 30;

/** A part of a pull request, and who knows it. */
export interface Area {
  /** A directory ending in "/", or a file at the root. */
  path: string;
  files: number;
  /** How many of the area's recent changes each person reviewed or wrote. */
  familiarity: Map<Login, number>;
}

/** The largest parts of a pull request: its modules where they are declared, else its directories. */
export function areasOf(index: HistoryIndex, { pull, at, context }: Query): Area[] {
  const changes = index.view(Changes).byPath;
  const hasPast = (path: string): boolean => (changes.get(path)?.countBetween(at - YEAR, at, pull) ?? 0) > 0;
  const parts = new Map<string, { path: string; files: number }>();
  for (const file of pull.files) {
    const [, ...directories] = pathAndDirectories(file);
    const path = (directories.length > 0 ? directories : [file]).find(hasPast);
    if (path === undefined) continue;
    const key = context.moduleOf?.(file) ?? path;
    const part = parts.get(key) ?? { path, files: 0 };
    parts.set(key, {
      path: directories.find((above) => part.path.startsWith(above) && hasPast(above)) ?? part.path,
      files: part.files + 1,
    });
  }
  const largest = [...parts.values()].sort(
    (first, second) => second.files - first.files || (first.path < second.path ? -1 : 1),
  );
  return largest.slice(0, MAX_AREAS).map(({ path, files }) => {
    const familiarity = new Map<Login, number>();
    for (const change of changes.get(path)!.latest(at, RECENT_CHANGES, pull)) {
      if (change.createdAt < at - YEAR) break;
      const people = new Set([change.pull.author, ...change.pull.reviews.map((review) => review.by)]);
      for (const login of people) familiarity.set(login, (familiarity.get(login) ?? 0) + 1);
    }
    return { path, files, familiarity };
  });
}
