import type { RepositoryContext } from "../ranker.js";

/**
 * Returns the module that the config or CODEOWNERS gives a path. Failing that, the module is its first two directories,
 * such as "src/db/", or "" for a file at the root.
 */
export function moduleOfPath(path: string, moduleOf?: RepositoryContext["moduleOf"]): string {
  const declared = moduleOf?.(path);
  if (declared !== undefined) return declared;
  const firstEnd = path.indexOf("/") + 1;
  return path.slice(0, path.indexOf("/", firstEnd) + 1 || firstEnd);
}

export interface ModuleChange {
  module: string;
  paths: string[];
}

/** In the paper a change belongs to one module. Here that is the one with most of its files, ties by name. */
export function mainModule(
  paths: readonly string[],
  moduleOf: RepositoryContext["moduleOf"],
): ModuleChange | undefined {
  const changes = new Map<string, ModuleChange>();
  let main: ModuleChange | undefined;
  for (const path of paths) {
    const module = moduleOfPath(path, moduleOf);
    const change = changes.get(module) ?? { module, paths: [] };
    changes.set(module, change);
    change.paths.push(path);
    const lead = change.paths.length - (main?.paths.length ?? 0);
    if (!main || lead > 0 || (lead === 0 && module < main.module)) main = change;
  }
  return main;
}
