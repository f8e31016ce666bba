import { sum } from "simple-statistics";

/**
 * Returns how unevenly work falls on people: 0 if it is even, and nearly 1 if one of many people has it all. `counts`
 * must include a 0 for each person who had none.
 */
export function gini(counts: readonly number[]): number {
  const rising = counts.toSorted((first, second) => first - second);
  const total = sum(rising);
  return (
    total && sum(rising.map((count, position) => (2 * position - rising.length + 1) * count)) / (rising.length * total)
  );
}
