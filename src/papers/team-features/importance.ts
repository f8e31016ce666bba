import { extent, quantileSorted, sum } from "simple-statistics";
import { atMost, type Examples } from "./examples.js";
import { Scaling } from "./learners/scaling.js";

const BIN_EDGES = [0.25, 0.5, 0.75];
const RELIEF_ROWS = 600;
const RELIEF_NEIGHBOURS = 30;

export interface Association {
  informationGain: number;
  gini: number;
  gainRatio: number;
  chiSquared: number;
}

/** How much one feature, cut at its quartiles, says about who reviews. Unknown values make a bin of their own. */
export function association(values: number[], targets: number[]): Association {
  const bins = countsByBin(values, targets);
  const classes = [0, 1].map((target) => sum(bins.map((counts) => counts[target]!)));
  const total = targets.length;
  const gain = (impurity: (counts: number[]) => number): number =>
    impurity(classes) - sum(bins.map((counts) => (sum(counts) / total) * impurity(counts)));
  const deviations = bins.flatMap((counts) =>
    counts.map((count, target) => {
      const expected = (sum(counts) * classes[target]!) / total;
      return (count - expected) ** 2 / expected;
    }),
  );
  return {
    informationGain: gain(entropy),
    gini: gain(giniImpurity),
    gainRatio: bins.length > 1 ? gain(entropy) / entropy(bins.map(sum)) : 0,
    chiSquared: sum(deviations),
  };
}

function countsByBin(values: number[], targets: number[]): number[][] {
  const known = values.filter((value) => !Number.isNaN(value)).sort((first, second) => first - second);
  const edges = known.length > 0 ? BIN_EDGES.map((share) => quantileSorted(known, share)) : [];
  const bins = new Map<number, number[]>();
  values.forEach((value, position) => {
    // The least value is a bin alone: otherwise a yes-or-no feature that is mostly yes would have just one.
    const bin = Number.isNaN(value) ? -1 : [known[0]!, ...edges].filter((edge) => value > edge).length;
    if (!bins.has(bin)) bins.set(bin, [0, 0]);
    bins.get(bin)![targets[position]!]!++;
  });
  return [...bins.values()];
}

function entropy(counts: number[]): number {
  return sum(shares(counts).map((share) => (share > 0 ? -share * Math.log2(share) : 0)));
}

function giniImpurity(counts: number[]): number {
  return 1 - sum(shares(counts).map((share) => share ** 2));
}

function shares(counts: number[]): number[] {
  return counts.map((count) => count / sum(counts));
}

/**
 * RReliefF (Robnik-Šikonja and Kononenko, 1997), for each column: how much more it differs between near neighbours
 * whose targets differ than between those whose targets agree.
 */
export function reliefWeights(examples: Examples): number[] {
  const sampled = atMost(examples, RELIEF_ROWS);
  const scaled = new Scaling(sampled.rows).apply(sampled.rows);
  const columns = scaled[0]!.map((_, column) => inUnitRange(scaled.map((row) => row[column]!)));
  const targets = inUnitRange(sampled.targets);
  const pairs = targets.flatMap((_, own) => {
    const distances = targets.map((_, other) => sum(columns.map((values) => Math.abs(values[own]! - values[other]!))));
    const others = [...targets.keys()].filter((other) => other !== own);
    others.sort((first, second) => distances[first]! - distances[second]!);
    return others.slice(0, RELIEF_NEIGHBOURS).map((other) => ({ own, other }));
  });
  const gapsIn = (values: number[]): number[] => pairs.map(({ own, other }) => Math.abs(values[own]! - values[other]!));
  const targetGaps = gapsIn(targets);
  const targetsDiffer = sum(targetGaps);
  return columns.map((values) => {
    const gaps = gapsIn(values);
    const bothDiffer = sum(gaps.map((gap, pair) => gap * targetGaps[pair]!));
    return bothDiffer / targetsDiffer - (sum(gaps) - bothDiffer) / (pairs.length - targetsDiffer);
  });
}

function inUnitRange(values: number[]): number[] {
  const [least, most] = extent(values);
  return values.map((value) => (value - least) / (most - least) || 0);
}
