/** A 95% confidence interval reaches this many standard errors to each side. */
export const Z_95: number = 1.96;

/** A value with its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** Returns a share with Wilson's interval, which holds for small counts and for shares near 0 or 1. */
export function estimateShare(value: number, count: number): Estimate {
  const prior = Z_95 ** 2 / count;
  const middle = value + prior / 2;
  const margin = Math.sqrt(prior * value * (1 - value) + prior ** 2 / 4);
  return { value, low: (middle - margin) / (1 + prior), high: (middle + margin) / (1 + prior) };
}
