import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { mersenne } from "pure-rand/generator/mersenne";
import { sample } from "simple-statistics";
import { countBefore } from "../history/count-before.js";

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  const generator = mersenne(seed);
  return () => uniformFloat64(generator);
}

/** Draws items with replacement, each in proportion to its weight. */
export function weightedSampler<Item>(items: Item[], weightOf: (item: Item) => number, random: Random): () => Item {
  let total = 0;
  const bounds = items.map((item) => {
    total += weightOf(item);
    return total;
  });
  return () => {
    const drawn = random() * total;
    return items[countBefore(bounds, (bound) => bound < drawn)]!;
  };
}

/** Draws up to `size` items without replacement, in random order. Every such sampler makes the same series of draws. */
export function subsetSampler(): <Item>(items: readonly Item[], size: number) => Item[] {
  const random = seededRandom(1);
  return <Item>(items: readonly Item[], size: number): Item[] => sample([...items], size, random);
}
