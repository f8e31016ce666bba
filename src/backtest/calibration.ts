import { mean, sum } from "simple-statistics";
import type { Prediction } from "./result.js";

const CALIBRATED_RANKS = 5;
const BINS = 10;

export interface CalibrationBin {
  count: number;
  /** The mean of the chances stated in this bin, from 0 to 1. `observed` is how often those people did review. */
  stated: number;
  observed: number;
}

/**
 * Groups each prediction's top five chances into ten bins, lowest first, leaving out empty bins. Lower ranks are
 * ignored, since their many near-zero chances would flatter the result.
 */
export function calibrationBins(predictions: readonly Prediction[]): CalibrationBin[] {
  const bins = Array.from({ length: BINS }, (): { chance: number; reviewed: number }[] => []);
  for (const { ranked, chances = [], reviewers } of predictions.filter(({ scored }) => scored)) {
    chances.slice(0, CALIBRATED_RANKS).forEach((chance, rank) => {
      const reviewed = Number(reviewers.includes(ranked[rank]!));
      bins[Math.min(BINS - 1, Math.floor(chance * BINS))]!.push({ chance, reviewed });
    });
  }
  return bins
    .filter((bin) => bin.length > 0)
    .map((bin) => ({
      count: bin.length,
      stated: mean(bin.map(({ chance }) => chance)),
      observed: mean(bin.map(({ reviewed }) => reviewed)),
    }));
}

/** Returns the expected calibration error, or undefined for a ranker that states no chances. */
export function calibrationError(predictions: readonly Prediction[]): number | undefined {
  const bins = calibrationBins(predictions);
  const gap = sum(bins.map(({ count, stated, observed }) => count * Math.abs(stated - observed)));
  return bins.length === 0 ? undefined : gap / sum(bins.map(({ count }) => count));
}
