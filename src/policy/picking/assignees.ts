import { isPerson, nameKey } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import type { Picking } from "./picking.js";

/** GitHub's limit for one pull request. */
const MAX_ASSIGNEES = 10;

/** Returns the people to assign, besides those who are assigned already. Only the first decision assigns anyone. */
export function pickAssignees({ config, situation, resolver, candidatePool, reviewerSet, chooser }: Picking): Login[] {
  if (situation.goal.kind !== "fill") return [];
  const author = situation.reviewers.prompter ?? situation.pull.author;
  const picked = reviewerSet.picks.map((pick) => pick.login);
  const present = situation.reviewers.assignees ?? [];
  const assignees = new Set(present);
  if (config.assign.author && isPerson(author)) assignees.add(author);
  if (config.assign.reviewers) for (const login of picked) assignees.add(login);
  const excluded = resolver.expand(config.exclude);
  const reviewing = [...situation.reviewers.requested, ...picked].filter(
    (login) => !candidatePool.eligibility.standingExclusionOf(login) && !excluded.has(nameKey(login)),
  );
  for (const { from, count } of config.assign.groups) {
    const group = resolver.expand(from);
    const choices = new Set([
      // An existing assignee counts towards this list if they are on it. If it is the only list, any assignee counts.
      ...present.filter(
        (login) =>
          group.has(nameKey(login)) || (config.assign.groups.length === 1 && count !== "all" && isPerson(login)),
      ),
      ...reviewing.filter((login) => group.has(nameKey(login))),
      ...chooser.inOrder(candidatePool.choices(group)),
    ]);
    for (const login of [...choices].slice(0, count === "all" ? undefined : count)) assignees.add(login);
  }
  return [...assignees].slice(present.length, MAX_ASSIGNEES);
}
