// Says whether to install the bot. Every sentence is made from the figures that the summary's table shows.
import { type Difference, differenceIn, lossesOf } from "./comparison.js";
import type { ObeyedFigure, ObeyedFigures, ObeyedResult } from "./result.js";

/** With fewer simulated pull requests, a handful of them would decide the verdict. */
const FEWEST_FOR_VERDICT = 50;

/** The figures in the order in which they are shown, each with a label for a table and a name for a sentence. */
export const FIGURE_WORDS: Record<ObeyedFigure, { label: string; name: string }> = {
  expertise: { label: "A reviewer already knows the changed file", name: "how often a reviewer knows the code" },
  busiest: { label: "The busiest person's share of a quarter's requests", name: "the busiest person's share" },
  silent: { label: "The person asked would not have answered", name: "unanswered requests" },
  strangers: {
    label: "No reviewer knows any of the changed files",
    name: "pull requests where no reviewer knows the code",
  },
  depth: { label: "Reviewers' experience, if the expert's is 100%", name: "reviewers' experience" },
  gini: { label: "Uneven load (0% is even, 100% is one person)", name: "uneven load" },
  atRisk: { label: "Files that at most one regular reviewer knows", name: "files that at most one person knows" },
};

export const SHOWN_FIGURES: readonly ObeyedFigure[] = Object.keys(FIGURE_WORDS) as ObeyedFigure[];
/** The first three matter most, and alone decide the headline. */
export const LEADING_FIGURES: readonly ObeyedFigure[] = SHOWN_FIGURES.slice(0, 3);

export interface InstallVerdict {
  /** A few words, such as "Worth installing". */
  headline: string;
  /** Each is one or two complete sentences. */
  reasons: string[];
  /** Whether the figures are good enough to let the bot request reviews from the start. */
  isFavourable: boolean;
}

export function noVerdict(reason: string): InstallVerdict {
  return { headline: "No verdict", reasons: [reason], isFavourable: false };
}

/** Judges the bot against the real record, and then against a rotation that could be used instead. */
export function verdictOf(
  bot: ObeyedFigures,
  obeyed: ObeyedResult,
  rotation: { name: string; figures: ObeyedFigures },
): InstallVerdict {
  const { pulls, real } = obeyed;
  if (pulls < FEWEST_FOR_VERDICT) {
    return noVerdict(
      `A verdict needs ${FEWEST_FOR_VERDICT} simulated pull requests, and this span has ${pulls}, so the figures may ` +
        "be chance. Choose a longer span with --from, or start in shadow mode.",
    );
  }
  const among = (figures: readonly ObeyedFigure[], other: ObeyedFigures, ...changes: Difference[]): ObeyedFigure[] =>
    changes.flatMap((change) => figures.filter((figure) => differenceIn(figure, bot, other, pulls) === change));
  const sentence = (opening: string, figures: ObeyedFigure[], other: ObeyedFigures): string[] => {
    const items = figures.map(
      (figure) => `${FIGURE_WORDS[figure].name} (${percent(bot[figure])} against ${percent(other[figure])})`,
    );
    return items.length > 0 ? [`${opening}: ${new Intl.ListFormat("en-GB").format(items)}.`] : [];
  };
  const againstTeam = (opening: string, change: Difference): string[] =>
    sentence(opening, among(SHOWN_FIGURES, real.figures, change), real.figures);
  const againstRotation = (opening: string, ...changes: Difference[]): string[] =>
    sentence(`${opening} ${rotation.name}`, among(LEADING_FIGURES, rotation.figures, ...changes), rotation.figures);

  const headline = headlineOf({
    gains: among(LEADING_FIGURES, real.figures, "better").length > 0,
    loses: lossesOf(bot, obeyed).length > 0,
    beatsRotation: among(LEADING_FIGURES, rotation.figures, "better").length > 0,
  });
  return {
    headline,
    isFavourable: headline === "Worth installing",
    reasons: [
      ...againstTeam("Better than your team's record", "better"),
      ...againstTeam("Worse than your team's record", "worse"),
      ...againstTeam("Slightly worse, which may be chance", "slightly worse"),
      ...againstRotation("Better than", "better"),
      ...againstRotation("Worse than", "worse", "slightly worse"),
    ],
  };
}

function headlineOf({ gains, loses, beatsRotation }: Record<"gains" | "loses" | "beatsRotation", boolean>): string {
  if (loses) return gains ? "A trade-off" : "Not as configured";
  if (!gains) return "No clear gain";
  return beatsRotation ? "Worth installing" : "A rotation would do as well";
}

/** Takes a percentage, and writes "–" where there is no figure. */
export function percent(figure: number | undefined): string {
  return figure === undefined ? "–" : `${Math.round(figure)}%`;
}
