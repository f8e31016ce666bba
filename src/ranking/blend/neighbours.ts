import type { PullRequest } from "../../history/types.js";
import type { PullCatalogue } from "./pull-catalogue.js";
import type { PullSummary } from "./pull-summary.js";
import { keysOf, TRAIT, TRAIT_COUNT } from "./traits.js";

/** Only a key's latest pull requests are read, which bounds the work in a repository of any size. */
const DEPTH = 60;
const DEPTH_OF_ANY = 300;

/** Another pull request, as seen from the one being ranked. */
export interface Neighbour {
  summary: PullSummary;
  /** How alike the two are in each `TRAIT`, from 0 to 1. */
  likeness: number[];
  /** Whether someone who wrote the pull request being ranked reviewed this one. */
  reviewedByWriter: boolean;
}

const UNLIKE: number[] = Array.from(new Float64Array(TRAIT_COUNT));

/**
 * Returns the pull requests that share a key with this one, or that its writers reviewed. The repository's latest come
 * first, newest first, and then the rest of the writers' own.
 */
export function gatherNeighbours(catalogue: PullCatalogue, pull: PullRequest): Neighbour[] {
  const neighbours = new Map<PullSummary, Neighbour>();
  const neighbourOf = (summary: PullSummary): Neighbour => {
    let neighbour = neighbours.get(summary);
    if (!neighbour) {
      neighbour = { summary, likeness: UNLIKE.slice(), reviewedByWriter: false };
      neighbours.set(summary, neighbour);
    }
    return neighbour;
  };

  const keys = keysOf(pull);
  const everything = catalogue.pullsWithKey(TRAIT.any, "", 0).count;
  const totals = keys.map((traitKeys, trait) => {
    let total = 0;
    for (const key of traitKeys) {
      const { count, latest } = catalogue.pullsWithKey(trait, key, trait === TRAIT.any ? DEPTH_OF_ANY : DEPTH);
      // Inverse document frequency: sharing a rare key says more.
      const rarity = Math.log(1 + (everything + 1) / (count + 2));
      total += count > 0 ? rarity : rarity / 2;
      for (const summary of latest) neighbourOf(summary).likeness[trait]! += rarity;
    }
    return total;
  });
  for (const writer of keys[TRAIT.writer]!) {
    for (const { summary, reviewed } of catalogue.latestActivity(writer, 2 * DEPTH)) {
      if (reviewed) neighbourOf(summary).reviewedByWriter = true;
    }
  }

  for (const { summary, likeness } of neighbours.values()) {
    for (let trait = 0; trait < TRAIT_COUNT; trait++) {
      if (likeness[trait] === 0) continue;
      // A pull request that touches everything resembles nothing in particular.
      const breadth = Math.max(1, summary.keys[trait]!.length / keys[trait]!.length);
      likeness[trait]! /= totals[trait]! * Math.sqrt(breadth);
    }
  }
  return [...neighbours.values()];
}
