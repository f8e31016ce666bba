// The directories that change often and that no line of CODEOWNERS matches.
import type { Login } from "../history/types.js";
import { patternOfDirectory } from "../policy/codeowners.js";
import { type Area, Areas } from "./areas.js";
import { OFTEN, type PastChange } from "./changes.js";
import type { Finding } from "./finding.js";
import { reviewedBy, suggestOwners, suggestPeople, totalWeight, type Vote, votesOf } from "./suggest.js";
import { directoriesAbove, type Survey } from "./survey.js";
import { asOwners, whoReviewed } from "./wording.js";

/**
 * Someone hardly reviews a subdirectory if their share of its reviews is under a fifth of their share of the parent's.
 */
const HARDLY = 0.2;

/**
 * Returns the busy directories that have no owner. Each finding names the widest directory that can share its owners. A
 * line without owners is taken as a choice to leave its files unowned. Files at the repository's root get no finding.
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

/**
 * Returns the subdirectories that have their own reviewers, and that most of the parent's best owners hardly review.
 */
function withOwnReviewers(survey: Survey, area: Area, parts: readonly Area[]): Area[] {
  const shareOf = (people: readonly Login[], votes: readonly Vote[]): number =>
    reviewedBy(people, votes) / totalWeight(votes);
  const all = votesOf(survey, area.changes);
  const owners = suggestPeople(survey, all);
  const usualShares = owners.map((login) => shareOf([login], all));
  // A subdirectory's reviewers must cover half of it, or twice the share that the parent's owners cover if that is
  // less.
  const enough = Math.min(0.5, 2 * shareOf(owners, all));
  return parts.filter(({ changes }) => {
    const votes = votesOf(survey, changes);
    const strangers = owners.filter((login, position) => shareOf([login], votes) < HARDLY * usualShares[position]!);
    return 2 * strangers.length >= owners.length && shareOf(suggestPeople(survey, votes), votes) > enough;
  });
}

function unowned(survey: Survey, path: string, changes: readonly PastChange[]): Finding {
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
