import ignore from "ignore";
import type { BranchRule, Pull, Repository, Team } from "./model.js";

/** The branch whose CODEOWNERS and rules apply. In GitHub's own stacks, that is the stack's base. */
export function governingBranch(pull: Pull): string {
  return pull.stackBase ?? pull.baseBranch;
}

export function rulesOn(repository: Repository, branch: string): BranchRule[] {
  return repository.branchRules.filter(({ branches }) =>
    branches.some((pattern) => ignore({ ignorecase: false }).add(`/${pattern}`).ignores(branch)),
  );
}

export function rulesFor(pull: Pull): BranchRule[] {
  return rulesOn(pull.repository, governingBranch(pull));
}

/** The teams that rulesets require for the changed files. */
export function requiredTeamsOf(pull: Pull): Team[] {
  return rulesFor(pull)
    .flatMap(({ teams }) => teams)
    .filter(({ paths }) => {
      const matcher = ignore({ ignorecase: false }).add(paths);
      return pull.files.some(({ path }) => matcher.ignores(path));
    })
    .map(({ team }) => team);
}
