// Drafts a CODEOWNERS file from reviews. It starts with one line for everything. Then it keeps adding a line for the
// directory with the largest gain: the reviews that its own owners would cover and its present ones do not. It stops
// when the gain is too small. docs/methods/owners.md has the measurements.
import { countBefore } from "../history/count-before.js";
import { DAY } from "../history/time.js";
import type { Login } from "../history/types.js";
import { patternOfDirectory } from "../policy/codeowners.js";
import type { Area } from "./areas.js";
import { asTeam, bestReviewers, freshness, reviewedBy, type Vote } from "./suggest.js";
import type { Survey } from "./survey.js";
import { asOwners } from "./wording.js";

export interface DraftLine {
  /** With its closing slash. The root is "". */
  directory: string;
  /** Logins, or one team. */
  owners: string[];
}

/** The changes to the files directly in one directory that had the same reviewers, merged into one vote. */
interface DirectoryVote extends Vote {
  /** The directory whose line in the draft now owns these files. */
  holder: Area;
}

const HEADER = "# Drafted by `reviewgraph owners` from a year of reviews. The last matching line wins.";
/** With the header, the file has at most 40 lines. */
const MOST_RULES = 39;
/** A line must gain as much as 1.5 recent pull requests. Lines that gain less mostly reflect chance. */
const LEAST_GAIN = 1.5;
/** A person's reviews count half once they have been unseen for this long, since they may be on their way out. */
const UNSEEN_HALF_LIFE = 30 * DAY;

/**
 * A possible line: the people who would own a directory, and how much more of it they reviewed than its present owners.
 */
interface Offer {
  area: Area;
  people: Login[];
  gain: number;
}

/** Returns the draft's lines, parents before subdirectories. It is empty if nobody who is still here has reviewed. */
export function draftLines(survey: Survey, leavers: readonly Login[] = []): DraftLine[] {
  const { root } = survey.areas;
  const parts = partsBelow(survey);
  const worths = worthsOfPeople(survey, leavers);
  const worthOf = (login: Login): number => worths.get(login) ?? 0;
  const owners = new Map([[root, bestReviewers(parts.get(root) ?? [], worthOf)]]);
  const holderOf = (area: Area): Area => (owners.has(area) ? area : holderOf(area.parent!));
  const partsFor = (area: Area): DirectoryVote[] => {
    const holder = holderOf(area);
    return parts.get(area)?.filter((part) => part.holder === holder) ?? [];
  };
  const offerOf = (area: Area): Offer => {
    const open = partsFor(area);
    const people = bestReviewers(open, worthOf);
    return { area, people, gain: reviewedBy(people, open) - reviewedBy(owners.get(holderOf(area))!, open) };
  };
  const accept = ({ area, people }: Offer): void => {
    const former = holderOf(area);
    for (const part of partsFor(area)) part.holder = area;
    owners.set(area, people);
    // The line above has lost these files, and others may now suit the rest better.
    const rest = bestReviewers(partsFor(former), worthOf);
    if (rest.length > 0) owners.set(former, rest);
  };

  // Each new line changes the other offers. To save time, an offer is worked out again only when it reaches the front
  // of the queue. Once the queue is empty, the outer loop works them all out again.
  for (let before = 0; before < owners.size && owners.size < MOST_RULES; ) {
    before = owners.size;
    const offers = [...parts.keys()].filter((area) => !owners.has(area)).map(offerOf);
    const queue = offers.filter(({ gain }) => gain > LEAST_GAIN).sort(byGain);
    while (queue.length > 0 && owners.size < MOST_RULES) {
      const offer = offerOf(queue.pop()!.area);
      if (offer.gain <= LEAST_GAIN) continue;
      if (offer.gain >= (queue.at(-1)?.gain ?? 0)) accept(offer);
      else
        queue.splice(
          countBefore(queue, ({ gain }) => gain < offer.gain),
          0,
          offer,
        );
    }
  }
  return [...owners]
    .filter(([, people]) => people.length > 0)
    .map(([area, people]) => ({ directory: area.path, owners: asTeam(survey, people, partsFor(area)) }))
    .sort((first, second) => (first.directory < second.directory ? -1 : 1));
}

/** Sorts offers with the best last. Of two directories that gain the same, the one with the shorter path is better. */
function byGain(first: Offer, second: Offer): number {
  return first.gain - second.gain || second.area.path.length - first.area.path.length;
}

export function draftText(lines: readonly DraftLine[]): string {
  const rules = lines.map(({ directory, owners }) => `${patternOfDirectory(directory)} ${asOwners(owners)}`);
  return `${[HEADER, ...rules].join("\n")}\n`;
}

/** Returns the votes for each directory and all below it. A pull request's weight is divided among its files. */
function partsBelow({ areas, facts }: Survey): Map<Area, DirectoryVote[]> {
  const parts = new Map<Area, DirectoryVote[]>();
  const byReviewers = new Map<Area, Map<string, DirectoryVote>>();
  const addPart = (own: Area, reviewers: readonly Login[]): DirectoryVote => {
    const part = { reviewers, weight: 0, holder: areas.root };
    for (let area: Area | undefined = own; area; area = area.parent) {
      if (!parts.has(area)) parts.set(area, []);
      parts.get(area)!.push(part);
    }
    return part;
  };
  for (const change of areas.root.changes) {
    const { reviewers, files } = change;
    if (reviewers.length === 0) continue;
    const key = reviewers.toSorted().join(" ");
    const weight = freshness(change, facts.at) / files.length;
    for (const file of files) {
      const area = areas.of(file);
      if (!area) continue;
      if (!byReviewers.has(area)) byReviewers.set(area, new Map());
      const own = byReviewers.get(area)!;
      if (!own.has(key)) own.set(key, addPart(area, reviewers));
      own.get(key)!.weight += weight;
    }
  }
  return parts;
}

function worthsOfPeople({ roster, facts }: Survey, leavers: readonly Login[]): Map<Login, number> {
  const people = [...roster.lastSeen].filter(([login]) => roster.maySuggest(login) && !leavers.includes(login));
  return new Map(people.map(([login, seenAt]) => [login, 2 ** ((seenAt - facts.at) / UNSEEN_HALF_LIFE)]));
}
