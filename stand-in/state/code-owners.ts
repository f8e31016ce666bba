import ignore from "ignore";
import { atLeast, roleOf, teamRole } from "./access.js";
import { governingBranch } from "./branch-rules.js";
import type { Pull, Reviewer } from "./model.js";
import type { World } from "./world.js";

const LOCATIONS = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
const MAX_BYTES = 3_000_000;

interface Rule {
  matches(path: string): boolean;
  owners: string[];
}

function parseLine(line: string): Rule[] {
  const [pattern, ...owners] = line
    .replace(/(^|\s)#.*/, "")
    .trim()
    .split(/(?<!\\)\s+/);
  if (!pattern || /^!|^\\#|[[\]]/.test(pattern) || owners.some((owner) => !owner.includes("@"))) return [];
  const matcher = ignore({ ignorecase: false }).add(pattern);
  // Unlike in gitignore, `docs/*` stops at the folder's own files.
  const isNested = (path: string): boolean =>
    pattern.endsWith("/*") && path.includes("/") && matcher.ignores(path.slice(0, path.lastIndexOf("/")));
  return [{ owners, matches: (path) => matcher.ignores(path) && !isNested(path) }];
}

/** Owners of the changed files, by the base branch's CODEOWNERS, who can write to the repository. */
export function codeOwnersOf(world: World, pull: Pull): Reviewer[] {
  const { repository } = pull;
  const { tree } = repository.branches.get(governingBranch(pull)) ?? pull.base;
  const text = LOCATIONS.map((path) => tree.get(path)).find((content) => content !== undefined);
  if (text === undefined || Buffer.byteLength(text) >= MAX_BYTES) return [];
  const rules = text.split(/\r?\n/).flatMap(parseLine);
  const names = pull.files.flatMap((file) => rules.findLast((rule) => rule.matches(file.path))?.owners ?? []);
  const owners = [...new Set(names)].map((name) =>
    name.startsWith("@")
      ? (world.findTeam(name.slice(1)) ?? world.findAccount(name.slice(1)))
      : world.findUserByEmail(name),
  );
  return [...new Set(owners)]
    .filter((owner) => owner !== undefined)
    .filter((owner) =>
      owner.type === "Team"
        ? !owner.secret && atLeast(teamRole(owner, repository), "write")
        : owner !== pull.author && atLeast(roleOf(owner, repository), "write"),
    );
}
