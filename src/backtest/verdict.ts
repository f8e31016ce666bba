// Puts a backtest into words: whether to install the bot, and with which settings.
import type { Assessment, SpreadLoadPoint } from "./assessment.js";
import { marginOf } from "./metrics.js";
import type { BacktestResult, ObeyedResult, TeamFigures } from "./result.js";

/** Ginis this close say nothing: as much changes between two simulations of one team. */
const GINI_MARGIN = 3;

type Comparison = "better" | "same" | "worse";

/** A sentence or two. `wasTrainedOn` says that the ranker's weights have seen this very history. */
export function verdictOf({ replay, obeyed }: Assessment, wasTrainedOn: boolean): string[] {
  const scored = replay.rankers[0]!.predictions.filter((prediction) => prediction.scored);
  const nobody = scored.filter(({ unpicked }) => unpicked === "nobody").length;
  if (nobody > scored.length / 2) {
    return [
      "No verdict: this config leaves the bot nobody to pick for most pull requests. Correct it, and run this again.",
    ];
  }
  const flattery = wasTrainedOn
    ? "; the weights were trained on this repository, so these figures flatter the bot"
    : "";
  const first = obeyed
    ? describeTeam(obeyed)
    : "Too few pull requests were reviewed to simulate this team, so try mode: shadow before relying on the bot";
  return [`${first}.`, `${describeAccuracy(replay)}${flattery}.`];
}

function describeTeam({ rankers, real: { figures: real } }: ObeyedResult): string {
  const bot = rankers[0]!.figures;
  const { knowledge, evenness } = compare(bot, real);
  const outcomes = [knowledge, evenness];
  const [gains, loses] = [outcomes.includes("better"), outcomes.includes("worse")];
  const headline = gains ? (loses ? "A trade-off" : "Worth installing") : loses ? "Not as configured" : "No clear gain";
  const knew = { better: "more", same: "about as many", worse: "fewer" }[knowledge];
  const spread = { better: "more evenly", same: "about as evenly", worse: "less evenly" }[evenness];
  const within = knowledge === "same" ? ", within the margin" : "";
  return (
    `${headline}: in a simulation of this team obeying the bot, reviewers knew ${knew} of the changed files ` +
    `(${whole(bot.expertise)}% against ${whole(real.expertise)}%${within}), and reviews fell ${spread} ` +
    `(a Gini of ${whole(bot.gini)} against ${whole(real.gini)})`
  );
}

function describeAccuracy({ rankers }: BacktestResult): string {
  const { overall, ranker } = rankers[0]!;
  const found = `A real reviewer was in its top three for ${whole(overall.top3)}% of pull requests`;
  const [best] = rankers
    .filter((other) => other.ranker !== ranker)
    .sort((first, second) => second.overall.top3 - first.overall.top3);
  if (!best) return found;
  const margin = Math.hypot(marginOf(overall, "top3"), marginOf(best.overall, "top3"));
  const standing = { better: "ahead of", same: "within the margin of", worse: "behind" };
  return `${found}, ${standing[against(overall.top3 - best.overall.top3, margin)]} the best baseline's ${whole(best.overall.top3)}%`;
}

/** The team's usual number of reviewers, and the `spreadLoad` nearest the config's that loses on neither count. */
export function suggestSettings({ count, points, obeyed }: Assessment): { count: number; spreadLoad?: number } {
  const losesNothing = ({ figures }: SpreadLoadPoint): boolean =>
    !Object.values(compare(figures, obeyed!.real.figures)).includes("worse");
  const distance = ({ spreadLoad }: SpreadLoadPoint): number => Math.abs(spreadLoad - points[0]!.spreadLoad);
  const [nearest] = points.filter(losesNothing).sort((first, second) => distance(first) - distance(second));
  return { count: Math.max(1, Math.round(count.habit)), spreadLoad: nearest?.spreadLoad };
}

function compare(bot: TeamFigures, real: TeamFigures): { knowledge: Comparison; evenness: Comparison } {
  return {
    knowledge: against(bot.expertise - real.expertise, Math.hypot(bot.expertiseMargin, real.expertiseMargin)),
    evenness: against(real.gini - bot.gini, GINI_MARGIN),
  };
}

function against(lead: number, margin: number): Comparison {
  return lead > margin ? "better" : lead < -margin ? "worse" : "same";
}

function whole(figure: number): string {
  return figure.toFixed(0);
}
