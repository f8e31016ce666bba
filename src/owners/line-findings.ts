// What is wrong with the lines that a CODEOWNERS file has.
import { formatDay } from "../history/parse-time.js";
import { YEAR } from "../history/time.js";
import { isTeamName } from "../policy/name-resolver.js";
import { PatternList } from "../policy/patterns/pattern-list.js";
import { OFTEN, type PastChange } from "./changes.js";
import type { Finding } from "./finding.js";
import type { ListedOwner, Obstacle } from "./roster.js";
import { suggestOwners } from "./suggest.js";
import type { Line, Survey } from "./survey.js";
import { asOwners, changeCount, whoReviewed } from "./wording.js";

/** An owner is called inactive only on a line with this many changes for each owner, since owners share the work. */
const CHANGES_PER_OWNER = 5;
/** A line is judged by the last six months or, if those have fewer than 20 changes, by its last 20. */
const RECENT_CHANGES = 20;
/** The owners' share of reviews must be this many standard errors below half. Chance does that one time in twenty. */
const MARGIN = 1.64;
/** The suggested owners must have reviewed over this many times as much as the present ones. */
const MUCH_BETTER = 1.5;

const CATCH_ALL = /^(\*|\/?\*\*(\/\*)?)$/;

const OBSTACLES: Record<Obstacle, string> = {
  "no-access": "has no access to the repository: they have left, or the login is wrong",
  "read-only": "has no write access",
  renamed: "has changed their login",
  "no-team": "is not a visible team of this organisation",
  "team-cannot-write": "has no write access as a team",
  "empty-team": "has no members",
};

export function lineFindings(survey: Survey): Finding[] {
  const dead = deadLines(survey);
  return survey.lines.flatMap(
    (line) =>
      dead.get(line.rule.line) ?? [
        ...cannotReview(survey, line),
        ...othersReview(survey, line),
        ...inactive(survey, line),
      ],
  );
}

/** Returns a finding for each line that decides no file's owner, by line number. */
export function deadLines(survey: Survey): Map<number, Finding> {
  const { codeowners, files } = survey.facts;
  const takenBy = new Map(codeowners?.overriddenLines().map(({ line, by }) => [line, by]));
  const used = new Set(files?.map((file) => survey.lineOf(file)));
  // A catch-all line such as `*` is for future files, so it is not dead even if later lines take all of today's.
  const unused = files ? survey.lines.filter((line) => !used.has(line) && !CATCH_ALL.test(line.rule.pattern)) : [];
  const patterns = new PatternList(unused.map(({ rule }) => rule.pattern));
  for (const file of unused.length > 0 ? files! : []) {
    for (const position of patterns.allMatches(file)) {
      const { line } = unused[position]!.rule;
      if (!takenBy.has(line)) takenBy.set(line, survey.lineOf(file)?.rule.line ?? line);
    }
  }
  const isUnused = new Set(unused);
  const dead = survey.lines.filter((line) => takenBy.has(line.rule.line) || isUnused.has(line));
  const unmatched = dead.filter(({ rule }) => !takenBy.has(rule.line));
  const inOtherCase = matchesIgnoringCase(unmatched, files);
  return new Map(
    dead.map((line) => [line.rule.line, deadLine(line, takenBy.get(line.rule.line), inOtherCase.get(line))]),
  );
}

/** Returns a file for each of these lines whose pattern would match one, if letter case did not count. */
function matchesIgnoringCase(lines: readonly Line[], files: readonly string[] = []): Map<Line, string> {
  const patterns = new PatternList(lines.map(({ rule }) => rule.pattern.toLowerCase()));
  const examples = new Map<Line, string>();
  for (const file of lines.length > 0 ? files : []) {
    for (const position of patterns.allMatches(file.toLowerCase())) examples.set(lines[position]!, file);
  }
  return examples;
}

function deadLine(line: Line, takenBy: number | undefined, inOtherCase: string | undefined): Finding {
  const about = { ...locationOf(line), owner: null, suggested: [], cost: 0 };
  return takenBy === undefined
    ? {
        kind: "no-files",
        ...about,
        evidence: `The pattern matches no file in the repository.${inOtherCase ? ` It misses ${inOtherCase} only by letter case.` : ""}`,
        fix: `Delete the line, or correct ${inOtherCase ? "its letter case" : "the pattern if its files have moved"}.`,
      }
    : {
        kind: "overridden",
        ...about,
        evidence: `The last matching line wins, and later ones, such as line ${takenBy}, take all of its files.`,
        fix: `Delete the line, or move it below line ${takenBy} if it should apply.`,
      };
}

export function locationOf({ rule }: Line): Pick<Finding, "line" | "path"> {
  return { line: rule.line, path: rule.pattern };
}

function cannotReview(survey: Survey, line: Line): Finding[] {
  const blocked = line.owners.filter(({ obstacle }) => obstacle);
  if (blocked.length === 0) return [];
  const { changes } = line;
  const isOrphaned = blocked.length === line.owners.length;
  const successors = isOrphaned ? suggestOwners(survey, changes) : [];
  return blocked.map(({ name, obstacle, renamedTo }) => {
    const suggested = renamedTo ? [renamedTo] : successors;
    // A pattern without owners would leave its files unowned, so the last owner is never just removed.
    const removal = isOrphaned ? `Replace ${name} or delete the line` : `Remove ${name} from the line`;
    const change = suggested.length > 0 ? `Replace ${name} with ${asOwners(suggested)}` : removal;
    const lacksWrite = obstacle === "read-only" || obstacle === "team-cannot-write";
    const effect = isOrphaned
      ? ` GitHub can ask no owner for these files, which had ${changeCount(changes.length)}.`
      : "";
    return {
      kind: "cannot-review",
      ...locationOf(line),
      owner: name,
      suggested,
      cost: isOrphaned ? changes.length : shareOfOne(line, changes),
      evidence: `${name} ${OBSTACLES[obstacle!]}.${effect}`,
      fix: `${change}${lacksWrite ? ", or give them write access" : ""}.`,
    };
  });
}

function othersReview(survey: Survey, line: Line): Finding[] {
  if (line.people.size === 0 || line.owners.some(({ people }) => !people)) return [];
  const byOwner = ({ reviewers }: PastChange): boolean => reviewers.some((login) => line.people.has(login));
  const telling = line.changes.filter((change) => byOwner(change) || passedOwnersBy(survey, line, change));
  const recent = recentOf(survey, telling);
  const reviewed = recent.filter(byOwner).length;
  if (recent.length < OFTEN || reviewed > (recent.length - MARGIN * Math.sqrt(recent.length)) / 2) return [];
  const suggested = suggestOwners(survey, recent, line.people);
  // Where reviews are spread over many people, no other owners would do better, and the line is as good as any.
  const better = survey.roster.peopleOf(suggested);
  const covered = recent.filter(({ reviewers }) => reviewers.some((login) => better.has(login))).length;
  if (covered <= MUCH_BETTER * reviewed) return [];
  return [
    {
      kind: "others-review",
      ...locationOf(line),
      owner: line.owners.length === 1 ? line.owners[0]!.name : null,
      suggested,
      cost: telling.filter((change) => !byOwner(change)).length,
      evidence:
        `Since ${formatDay(recent[0]!.pull.createdAt)}, its owners reviewed ${reviewed} of ${recent.length} changes. ` +
        whoReviewed(recent, better),
      fix: `Add ${asOwners(suggested)} to the line.`,
    },
  ];
}

/**
 * Whether someone else reviewed a change instead of the line's owners. It is false if the line's only owner wrote the
 * change, or if each reviewer owns another of its files.
 */
function passedOwnersBy(survey: Survey, line: Line, { pull, reviewers, files }: PastChange): boolean {
  if (line.people.size === 1 && line.people.has(pull.author)) return false;
  return reviewers.some((login) => !files.some((file) => survey.lineOf(file)?.people.has(login)));
}

function inactive(survey: Survey, line: Line): Finding[] {
  const fewest = Math.max(OFTEN, CHANGES_PER_OWNER * line.owners.length);
  const changes = recentOf(survey, line.changes, Math.max(RECENT_CHANGES, fewest));
  if (changes.length < fewest) return [];
  const involved = new Set(changes.flatMap((change) => change.people));
  const isIdle = ({ people, obstacle }: ListedOwner): boolean =>
    people !== undefined && !obstacle && !people.some((login) => involved.has(login));
  const idle = line.owners.filter(isIdle);
  const isDeserted = idle.length > 0 && line.owners.every((owner) => owner.obstacle || isIdle(owner));
  const suggested = isDeserted ? suggestOwners(survey, changes, line.people) : [];
  return idle.map(({ name }) => ({
    kind: "inactive",
    ...locationOf(line),
    owner: name,
    suggested,
    cost: shareOfOne(line, changes),
    evidence: `${isTeamName(name) ? `The members of ${name}` : name} wrote and reviewed none of the ${changes.length} changes since ${formatDay(changes[0]!.pull.createdAt)}.`,
    fix:
      suggested.length > 0
        ? `Add ${asOwners(suggested)}, and remove ${name} if they agree.`
        : `Remove ${name} from the line if they agree.`,
  }));
}

function recentOf({ facts }: Survey, changes: readonly PastChange[], fewest: number = RECENT_CHANGES): PastChange[] {
  const halfYear = changes.filter(({ pull }) => pull.createdAt >= facts.at - YEAR / 2);
  return changes.slice(-Math.max(fewest, halfYear.length));
}

/** Returns how many of a line's changes would fall to each owner if they shared them equally. */
function shareOfOne({ owners }: Line, changes: readonly PastChange[]): number {
  return Math.round(changes.length / owners.length);
}
