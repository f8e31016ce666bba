import { sum } from "simple-statistics";

/** How unevenly work falls on people: 0 is even, and 1 is all on one of very many. Include those who had none. */
export function gini(counts: readonly number[]): number {
  const rising = counts.toSorted((first, second) => first - second);
  const total = sum(rising);
  return (
    total && sum(rising.map((count, position) => (2 * position - rising.length + 1) * count)) / (rising.length * total)
  );
}
