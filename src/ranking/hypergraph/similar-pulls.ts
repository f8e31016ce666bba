import { byOpening } from "../../history/opening-order.js";
import { pathAndDirectories } from "../../history/paths.js";
import { DAY, type Time, YEAR } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";
import { Changes, type IndexedPull, WHOLE_REPOSITORY } from "../changes.js";
import type { HistoryIndex } from "../history-index.js";
import type { OpeningList } from "../opening-list.js";
import type { Query, SimilarPull } from "../ranker.js";
import { titleWords } from "../title-words.js";

/** A similarity edge to an earlier pull request. */
export interface Link {
  neighbour: PullRequest;
  /** From 0 to 1: how far the two share files, directories, title words and author. */
  similarity: number;
  weight: number;
}

/** A pull request links only to those opened at most this long before it. */
const LINK_WINDOW = YEAR;

/**
 * Only this many of the latest pull requests are read for each path or word, which bounds the work in any repository.
 */
const DEPTH = 200;
/** This many of the newest pull requests are always considered, as the best guess when nothing is similar. */
const NEWEST = 10;

const RECORDED_LINKS = 10;

const KINDS = ["files", "directories", "words"] as const;
/** What each kind of likeness adds to the similarity, at most. */
const SHARES = { files: 0.27, directories: 0.33, words: 0.3, author: 0.1 };
/** An edge weighs `UNRELATED` × e^(`STEEPNESS` × similarity) ÷ (1 + its age in days)^`FADE`. */
const UNRELATED = 0.0013;
const STEEPNESS = 8.5;
const FADE = 0.3;

const STRIDE = 1 + KINDS.length;

/**
 * Returns the `count` heaviest edges from a pull request to those opened in the year before `at`, heaviest first.
 *
 * The blend has a search of its own, in `blend/neighbours.ts`. The two cannot share an index without changing the
 * ranking: this one keys on every file and every directory above it, and that one on a sample of 24 files and their own
 * directories.
 */
export function similarPulls(index: HistoryIndex, pull: PullRequest, at: Time, count: number): Link[] {
  const changes = index.view(Changes);
  // For each change's slot: whether this search has met it, and then its overlap in each of `KINDS`.
  const sums = new Float64Array(changes.size * STRIDE);
  const met: IndexedPull[] = [];
  const add = (list: OpeningList<IndexedPull> | undefined, depth: number, column: number, amount: number): void => {
    for (const change of list?.latest(at, depth, pull, LINK_WINDOW) ?? []) {
      const start = change.slot * STRIDE;
      if (sums[start] === 0) sums[start] = met.push(change);
      sums[start + column]! += amount;
    }
  };
  const countIn = (list: OpeningList<IndexedPull> | undefined): number =>
    list?.countBetween(at - LINK_WINDOW, at, pull) ?? 0;

  const everything = changes.byPath.get(WHOLE_REPOSITORY);
  add(changes.byAuthor.get(pull.author), DEPTH, 0, 0);
  add(everything, NEWEST, 0, 0);
  const keys = keysOf(pull);
  const all = countIn(everything);
  KINDS.forEach((kind, position) => {
    const lists = keys[kind].map((key) => (kind === "words" ? changes.byWord : changes.byPath).get(key));
    // Inverse document frequency: a rare key says more.
    const rarities = lists.map((list) => Math.log((all + 2) / (countIn(list) + 1)));
    const total = rarities.reduce((sum, rarity) => sum + rarity, 0);
    for (const [nth, list] of lists.entries()) add(list, DEPTH, 1 + position, rarities[nth]! / total);
  });

  const best: Link[] = [];
  for (const { slot, files, directories, words, createdAt, pull: neighbour } of met) {
    const start = slot * STRIDE;
    const similarity =
      SHARES.files * likeness(sums[start + 1]!, keys.files.length, files) +
      SHARES.directories * likeness(sums[start + 2]!, keys.directories.length, directories) +
      SHARES.words * likeness(sums[start + 3]!, keys.words.length, words) +
      (neighbour.author === pull.author ? SHARES.author : 0);
    const weight = UNRELATED * Math.exp(STEEPNESS * similarity - FADE * Math.log(1 + (at - createdAt) / DAY));
    if (best.length < count || weight >= (best.at(-1)?.weight ?? Infinity)) {
      insertByWeight(best, { neighbour, similarity, weight }, count);
    }
  }
  return best;
}

/** The heaviest few of the edges that `LiveGraph` gives this query, as plain data for a decision to record. */
export function heaviestLinks(index: HistoryIndex, { pull, at }: Query): SimilarPull[] {
  return similarPulls(index, pull, at, RECORDED_LINKS).map(({ neighbour, similarity }) => ({
    number: neighbour.number,
    similarity,
  }));
}

/** Paths are sorted, so that sums do not depend on the order in which they were listed. */
function keysOf(pull: PullRequest): Record<(typeof KINDS)[number], string[]> {
  const files = pull.files.toSorted();
  const directories = new Set<string>();
  for (const file of files) for (const path of pathAndDirectories(file)) if (path !== file) directories.add(path);
  return { files, directories: [...directories], words: titleWords(pull.title) };
}

/** A pull request that touches everything resembles nothing in particular, so one with more keys counts for less. */
function likeness(overlap: number, ownKeys: number, otherKeys: number): number {
  if (overlap === 0) return 0;
  return Math.sqrt(otherKeys > ownKeys ? overlap * Math.sqrt(ownKeys / otherKeys) : overlap);
}

/** Ties go to the newest. */
function insertByWeight(best: Link[], link: Link, count: number): void {
  let place = best.push(link) - 1;
  for (; place > 0; place--) {
    const above = best[place - 1]!;
    if ((above.weight - link.weight || byOpening(above.neighbour, link.neighbour)) > 0) break;
    best[place] = above;
  }
  best[place] = link;
  if (best.length > count) best.pop();
}
