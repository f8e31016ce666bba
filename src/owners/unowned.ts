// The directories that change often and that no line of CODEOWNERS matches.
import { patternOfDirectory } from "../policy/codeowners.js";
import { type Area, Areas } from "./areas.js";
import { type Change, OFTEN } from "./changes.js";
import type { Finding } from "./finding.js";
import { reviewedBy, suggestOwners, suggestPeople, totalWeight, votesOf } from "./suggest.js";
import { directoriesAbove, type Survey } from "./survey.js";
import { asOwners, whoReviewed } from "./wording.js";

/**
 * A finding names as wide a directory as can have the same owners. A line without owners is taken as a choice to leave
 * its files unowned, and the files at the top of the repository are no directory.
 */
export function unownedDirectories(survey: Survey): Finding[] {
  const isUnowned = (file: string): boolean => !survey.lineOf(file) && survey.isInPresentDirectory(file);
  const areas = new Areas(survey.changes, isUnowned);
  const files = survey.facts.files ?? new Set(survey.changes.flatMap((change) => change.files));
  const partlyOwned = directoriesAbove([...files].filter((file) => survey.lineOf(file)));

  const visit = (area: Area): Finding[] => {
    const busy = area.children.filter(({ changes }) => changes.length >= OFTEN);
    const isOnlyWayDown = area.children.length === 1 && busy[0]?.changes.length === area.changes.length;
    const isSplit = partlyOwned.has(area.path) || isOnlyWayDown;
    const apart = isSplit ? busy : withOwnReviewers(survey, area, busy);
    if (!isSplit && apart.length === 0) return [unowned(survey, area.path, area.changes)];
    const isLeftOver = (file: string): boolean =>
      file.startsWith(area.path) && isUnowned(file) && !apart.some(({ path }) => file.startsWith(path));
    const rest = area.parent && !isOnlyWayDown ? area.changes.filter((change) => change.files.some(isLeftOver)) : [];
    return [...(rest.length >= OFTEN ? [unowned(survey, area.path, rest)] : []), ...apart.flatMap(visit)];
  };
  return visit(areas.root);
}

/** The subdirectories that have reviewers of their own, and that most of the directory's best owners never review. */
function withOwnReviewers(survey: Survey, area: Area, parts: readonly Area[]): Area[] {
  const owners = suggestPeople(survey, votesOf(survey, area.changes));
  return parts.filter(({ changes }) => {
    const votes = votesOf(survey, changes);
    const strangers = owners.filter((login) => reviewedBy([login], votes) === 0);
    const hasRegulars = 2 * reviewedBy(suggestPeople(survey, votes), votes) > totalWeight(votes);
    return hasRegulars && 2 * strangers.length >= owners.length;
  });
}

function unowned(survey: Survey, path: string, changes: readonly Change[]): Finding {
  const suggested = suggestOwners(survey, changes);
  return {
    kind: "unowned",
    line: null,
    path,
    owner: null,
    suggested,
    cost: changes.length,
    evidence: `${changes.length} changes in the year were to files here that have no owner. ${whoReviewed(changes, survey.roster.peopleOf(suggested))}`,
    fix:
      suggested.length > 0 ? `Add the line "${patternOfDirectory(path)} ${asOwners(suggested)}".` : "Give it an owner.",
  };
}
