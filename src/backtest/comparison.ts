// Compares the simulated figures of two ways of choosing reviewers.
import { Z_95 } from "./confidence.js";
import type { ObeyedFigure, ObeyedFigures, ObeyedResult } from "./result.js";

/** Two simulations of one repository differ by about this many percentage points, however long the history is. */
const LEAST_MARGIN = 2;
/**
 * More than this percentage of unanswered requests counts against installing. We cannot compare with the real record
 * here: it lists only people who did review, so its figure is always 0.
 */
const MOST_SILENT = 10;

const HIGHER_IS_BETTER: readonly ObeyedFigure[] = ["expertise", "depth"];

/** "Slightly" means that the whole percentages differ, but by no more than chance could explain. */
export type Difference = "better" | "slightly better" | "the same" | "slightly worse" | "worse";

/** Says how the bot's figure stands against another's, when both were measured on `pulls` pull requests. */
export function differenceIn(
  figure: ObeyedFigure,
  bot: ObeyedFigures,
  other: ObeyedFigures,
  pulls: number,
): Difference {
  if (Math.round(bot[figure]) === Math.round(other[figure])) return "the same";
  const isBetter = bot[figure] > other[figure] === HIGHER_IS_BETTER.includes(figure);
  const margin = Math.hypot(marginOf(figure, bot, pulls), marginOf(figure, other, pulls));
  const isClear = Math.abs(bot[figure] - other[figure]) > Math.max(LEAST_MARGIN, margin);
  return `${isClear ? "" : "slightly "}${isBetter ? "better" : "worse"}`;
}

/** Returns those of the three leading figures in which the bot does badly enough to count against installing it. */
export function lossesOf(bot: ObeyedFigures, { real, pulls }: ObeyedResult): ObeyedFigure[] {
  const losses = (["expertise", "busiest"] as const).filter(
    (figure) => differenceIn(figure, bot, real.figures, pulls) === "worse",
  );
  return bot.silent > MOST_SILENT ? [...losses, "silent"] : losses;
}

/**
 * Returns a figure's 95% margin, in points. Only `expertise` has a measured one, so the others are treated as coin
 * tosses.
 */
function marginOf(figure: ObeyedFigure, figures: ObeyedFigures, pulls: number): number {
  if (figure === "expertise") return figures.expertiseMargin;
  return Z_95 * Math.sqrt((figures[figure] * (100 - figures[figure])) / pulls);
}
