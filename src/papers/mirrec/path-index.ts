import { countBefore } from "../../history/count-before.js";
import { byOpening, type Opening } from "../../history/opening-order.js";
import type { Time } from "../../history/time.js";
import type { PullRequest } from "../../history/types.js";

export interface Match extends Opening {
  /** Equations 5 and 6: the mean, over all pairs of paths, of shared leading components ÷ the longer path's length. */
  similarity: number;
}

export interface Search {
  files: readonly string[];
  /** A pull request to leave out. */
  except: number;
  count: number;
  /** Matches are chosen by similarity × e^(−|their opening − `near`| / `fade`); ties go to the newest. */
  near: Time;
  fade: number;
}

/** For each prefix of some paths, the share of them that has each depth. */
type Shares = Map<Prefix, Map<number, number>>;

/**
 * Its postings are three parallel lists, by opening, since a search reads thousands of them. Each says that in the pull
 * request at `slot`, this `share` of the paths pass through the prefix and have `depth` components.
 */
class Prefix {
  children: Map<string, Prefix> | undefined;
  readonly slots: number[] = [];
  readonly depths: number[] = [];
  readonly shares: number[] = [];
}

/**
 * A trie of paths that lists, at each prefix, the pull requests that touch it. Two paths share as many components as
 * they share trie nodes, so summing over nodes gives the all-pairs mean without ever visiting a pair.
 */
export class PathIndex {
  private readonly root = new Prefix();
  private readonly openings: Opening[] = [];
  /** By slot: the running similarity during a search, and 0 between searches. */
  private sums = new Float64Array(0);
  /** Room for the slots that a search touches, which in a large repository are too many to allocate each time. */
  private touched = new Int32Array(0);

  /** Pull requests are added oldest first. */
  add({ number, createdAt, files }: PullRequest): void {
    const slot = this.openings.push({ number, createdAt }) - 1;
    if (slot === this.sums.length) {
      this.sums = new Float64Array(2 * slot + 1);
      this.touched = new Int32Array(2 * slot + 1);
    }
    for (const [prefix, shareByDepth] of this.sharesOf(files, true)) {
      for (const [depth, share] of shareByDepth) {
        prefix.slots.push(slot);
        prefix.depths.push(depth);
        prefix.shares.push(share);
      }
    }
  }

  /** The best matches, best first. */
  nearest(search: Search): Match[] {
    const { sums, touched, openings } = this;
    const best: Contender[] = [];
    let bar = 0;
    const touchedCount = this.sumSimilarities(search);
    for (let turn = 0; turn < touchedCount; turn++) {
      const slot = touched[turn]!;
      const similarity = sums[slot]!;
      sums[slot] = 0;
      if (similarity < bar) continue;
      const { number, createdAt } = openings[slot]!;
      const merit = similarity * Math.exp(-Math.abs(createdAt - search.near) / search.fade);
      if (merit < bar || number === search.except) continue;
      insertByMerit(best, { match: { number, createdAt, similarity }, merit });
      if (best.length > search.count) best.pop();
      if (best.length === search.count) bar = best.at(-1)?.merit ?? Infinity;
    }
    return best.map(({ match }) => match);
  }

  /** Fills `sums` and `touched`, and returns how many slots it touched. */
  private sumSimilarities({ files }: Search): number {
    const { sums, touched } = this;
    let touchedCount = 0;
    for (const [prefix, shareByDepth] of this.sharesOf(files, false)) {
      const { slots, depths, shares } = prefix;
      const gainByDepth: number[] = [];
      // Newest first, so that the best matches tend to come early and raise the bar.
      for (let position = slots.length - 1; position >= 0; position--) {
        const slot = slots[position]!;
        const depth = depths[position]!;
        while (gainByDepth.length <= depth) gainByDepth.push(gainAgainst(shareByDepth, gainByDepth.length));
        if (sums[slot] === 0) touched[touchedCount++] = slot;
        sums[slot]! += shares[position]! * gainByDepth[depth]!;
      }
    }
    return touchedCount;
  }

  private sharesOf(files: readonly string[], grow: boolean): Shares {
    const shares: Shares = new Map();
    const paths = [...new Set(files)].sort();
    for (const path of paths) {
      const components = path.split("/");
      let prefix: Prefix | undefined = this.root;
      for (const component of components) {
        prefix = grow ? childOf(prefix, component) : prefix.children?.get(component);
        if (!prefix) break;
        const depths = shares.get(prefix) ?? new Map<number, number>();
        shares.set(prefix, depths.set(components.length, (depths.get(components.length) ?? 0) + 1 / paths.length));
      }
    }
    return shares;
  }
}

interface Contender {
  match: Match;
  merit: number;
}

/** Apart from the search's loop, where this closure would cost an allocation for every slot. */
function insertByMerit(best: Contender[], found: Contender): void {
  const place = countBefore(best, (other) => (other.merit - found.merit || byOpening(other.match, found.match)) > 0);
  best.splice(place, 0, found);
}

function childOf(parent: Prefix, component: string): Prefix {
  parent.children ??= new Map();
  const child = parent.children.get(component) ?? new Prefix();
  parent.children.set(component, child);
  return child;
}

function gainAgainst(depths: Map<number, number>, otherDepth: number): number {
  let gain = 0;
  for (const [depth, share] of depths) gain += share / Math.max(depth, otherDepth);
  return gain;
}
