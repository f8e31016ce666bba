// Finds the directories and CODEOWNERS lines that depend on one person, or on a few who are about to leave.
import type { Login } from "../history/types.js";
import { patternOfDirectory } from "../policy/codeowners.js";
import type { Area } from "./areas.js";
import { knowersOf, OFTEN, type PastChange } from "./changes.js";
import { type Finding, mostCostlyFirst } from "./finding.js";
import { deadLines, locationOf } from "./line-findings.js";
import { Successors } from "./suggest.js";
import type { Survey } from "./survey.js";
import { asOwners, changeCount, listed } from "./wording.js";

/** Says whether a directory or line is at risk, given all the people still here who know it or can review for it. */
type IsLost = (people: ReadonlySet<Login>) => boolean;

/** The fewest changes for `--without` and a person's page, which also list directories too quiet for the audit. */
const FEWEST_CHANGES_LOST = 3;
/** The `path` of a finding about the repository's root. */
const ROOT = "/";

const isOnePerson: IsLost = (people) => people.size === 1;

/** Returns the directories that change often, and that only one person who is still here knows. */
export function onePersonDirectories(survey: Survey): Finding[] {
  return lostDirectories(survey, isOnePerson, OFTEN);
}

/** Returns each directory and line that depends on a single person, most costly first. That person is the `owner`. */
export function soleHoldings(survey: Survey): Finding[] {
  const lost = [...lostDirectories(survey, isOnePerson, FEWEST_CHANGES_LOST), ...lostLines(survey, isOnePerson)];
  return lost.sort(mostCostlyFirst);
}

/**
 * Returns the directories and lines that only `leavers` know or own, most costly first. No leaver is named as a
 * successor.
 */
export function lossesWithout(survey: Survey, leavers: readonly Login[]): Finding[] {
  const isLost: IsLost = (people) => [...people].every((login) => leavers.includes(login));
  const directories = lostDirectories(survey, isLost, FEWEST_CHANGES_LOST, leavers);
  return [...directories, ...lostLines(survey, isLost, leavers)].sort(mostCostlyFirst);
}

/**
 * Returns the directories for which `isLost` holds. Once a directory is listed, its subdirectories are not. The root is
 * listed only if no other is and its own files change enough, as in a repository that keeps its code there.
 */
function lostDirectories(
  survey: Survey,
  isLost: IsLost,
  fewestChanges: number,
  leavers: readonly Login[] = [],
): Finding[] {
  const successors = new Successors(survey);
  const isHere = (login: Login): boolean => leavers.includes(login) || survey.roster.isHere(login);
  const visit = (area: Area): Finding[] => {
    const { changes } = area;
    const path = area.path || ROOT;
    if (changes.length < fewestChanges) return [];
    const people = knowersIfLost(area.changes, isHere, isLost);
    if (!people) return area.children.flatMap(visit);
    if (people.size === 0) return [];
    const suggested = successors.of(area.changes, area.parent, new Set([...people, ...leavers]));
    const known = changes.filter((change) => change.people.some((login) => people.has(login))).length;
    return [
      {
        kind: "one-person",
        line: null,
        path,
        owner: [...people][0]!,
        suggested,
        cost: changes.length,
        evidence: `${listed([...people])} wrote or reviewed ${known} of the year's ${changes.length} changes. Nobody else who is still here knows it.`,
        fix: suggested[0]
          ? `Let ${suggested[0]}, who knows the code around it, learn it: add "${learningPattern(path)}" to people.${suggested[0]}.learning in the config.`
          : "Find a second person to review it.",
      },
    ];
  };
  const { root } = survey.areas;
  const below = root.children.flatMap(visit);
  const atRoot = root.changes.filter(({ files }) => files.some((file) => survey.areas.of(file) === root));
  return below.length > 0 || atRoot.length < fewestChanges ? below : visit({ ...root, children: [] });
}

function learningPattern(path: string): string {
  return patternOfDirectory(path === ROOT ? "" : path);
}

/**
 * Returns who knows the directory, or undefined if enough people do. The last ten changes usually settle that quickly.
 */
function knowersIfLost(
  changes: readonly PastChange[],
  isHere: (login: Login) => boolean,
  isLost: IsLost,
): Set<Login> | undefined {
  const knowersIn = (some: readonly PastChange[]): Set<Login> => new Set([...knowersOf(some).keys()].filter(isHere));
  const isEnough = (people: Set<Login>): boolean => people.size > 0 && !isLost(people);
  if (isEnough(knowersIn(changes.slice(-OFTEN)))) return undefined;
  const people = knowersIn(changes);
  return isEnough(people) ? undefined : people;
}

function lostLines(survey: Survey, isLost: IsLost, leavers: readonly Login[] = []): Finding[] {
  const successors = new Successors(survey);
  const held = survey.lines.filter(
    ({ people, owners }) => people.size > 0 && owners.every((owner) => owner.people) && isLost(people),
  );
  const dead = held.length > 0 ? deadLines(survey) : undefined;
  return held
    .filter(({ rule }) => !dead?.has(rule.line))
    .map((line) => {
      const file = line.changes.at(-1)?.files.find((path) => survey.lineOf(path) === line);
      const around = (file && survey.areas.of(file)) || survey.areas.root;
      const suggested = successors.of(line.changes, around, new Set([...line.people, ...leavers]));
      const cost = line.changes.length;
      return {
        kind: "cannot-review",
        ...locationOf(line),
        owner: [...line.people][0]!,
        suggested,
        cost,
        evidence: `Only ${listed([...line.people])} can review for this line, whose files had ${changeCount(cost)} in the year.`,
        fix: suggested.length > 0 ? `Add ${asOwners(suggested)} to the line.` : "Find a second owner.",
      };
    });
}

/**
 * Returns YAML for the config that has each successor learn the directories they would take over, or "" if there are
 * none.
 */
export function learningConfig(findings: readonly Finding[]): string {
  const paths = new Map<Login, string[]>();
  for (const { kind, path, suggested } of findings) {
    const [login] = suggested;
    if (kind !== "one-person" || login === undefined) continue;
    paths.set(login, [...(paths.get(login) ?? []), JSON.stringify(learningPattern(path))]);
  }
  const entries = [...paths].map(([login, patterns]) => `  ${login}:\n    learning: [${patterns.join(", ")}]\n`);
  return entries.length > 0 ? `people:\n${entries.join("")}` : "";
}
