import type { BacktestResult, ObeyedResult, Prediction } from "./result.js";

/** A cause gets a note only if it left at least this share of the pull requests without picks. */
const WORTH_A_NOTE = 0.05;

const CAUSES: Record<NonNullable<Prediction["unpicked"]>, string> = {
  nobody:
    "the config left nobody to pick. Check `count`, `pool`, `exclude` and `limits`, and that the teams they name are known",
  "code-owners": "GitHub itself requests their code owners, and those are enough reviewers",
  skipped: "the config skips them",
};

/**
 * Returns notes on where the first contestant picked nobody, or too few. Its figures then say more about the config.
 */
export function notesOnUnpicked(result: BacktestResult | ObeyedResult): string[] {
  if (result.protocol === "obeyed") {
    const unfilled = result.rankers[0]!.picks.reduce((left, { picked }) => left - picked.length, result.wantedPicks);
    return unfilled > 0 ? [`${unfilled} of ${result.wantedPicks} reviewers could not be found: ${CAUSES.nobody}.`] : [];
  }
  const scored = result.rankers[0]!.predictions.filter((prediction) => prediction.scored);
  return Object.entries(CAUSES).flatMap(([cause, words]) => {
    const { length } = scored.filter(({ unpicked }) => unpicked === cause);
    if (length < WORTH_A_NOTE * scored.length) return [];
    return `Nobody was picked for ${length} of ${scored.length} pull requests in the replay: ${words}.`;
  });
}
