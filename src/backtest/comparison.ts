// Compares the simulated figures of two ways of choosing reviewers.
import { Z_95 } from "./metrics.js";
import type { ObeyedResult, TeamFigure, TeamFigures } from "./result.js";

/** Two simulations of one team differ by about this many points, however long the history is. */
const LEAST_MARGIN = 2;
/**
 * The percentage of unanswered requests from which they count against installing. The team's record cannot set this
 * limit: it lists only people who did review, so its figure is always 0.
 */
const MOST_SILENT = 10;

const HIGHER_IS_BETTER: readonly TeamFigure[] = ["expertise", "depth"];

/** "Slightly" means that the whole percentages differ, but by no more than chance could explain. */
export type Change = "better" | "slightly better" | "the same" | "slightly worse" | "worse";

/** Says how the bot's figure stands against another's, when both were measured on `pulls` pull requests. */
export function changeIn(figure: TeamFigure, bot: TeamFigures, other: TeamFigures, pulls: number): Change {
  if (Math.round(bot[figure]) === Math.round(other[figure])) return "the same";
  const isBetter = bot[figure] > other[figure] === HIGHER_IS_BETTER.includes(figure);
  const margin = Math.hypot(marginOf(figure, bot, pulls), marginOf(figure, other, pulls));
  const isClear = Math.abs(bot[figure] - other[figure]) > Math.max(LEAST_MARGIN, margin);
  return `${isClear ? "" : "slightly "}${isBetter ? "better" : "worse"}`;
}

/** Returns those of the three leading figures in which the bot does badly enough to count against installing it. */
export function lossesOf(bot: TeamFigures, { real, pulls }: ObeyedResult): TeamFigure[] {
  const losses = (["expertise", "busiest"] as const).filter(
    (figure) => changeIn(figure, bot, real.figures, pulls) === "worse",
  );
  return bot.silent > MOST_SILENT ? [...losses, "silent"] : losses;
}

/** In points, at 95% confidence. Only `expertise` has a measured margin, so the others are treated as coin tosses. */
function marginOf(figure: TeamFigure, figures: TeamFigures, pulls: number): number {
  if (figure === "expertise") return figures.expertiseMargin;
  return Z_95 * Math.sqrt((figures[figure] * (100 - figures[figure])) / pulls);
}
