// A backtest in plain words, for a team lead who has not read the docs. The terminal and the report both show this.
import type { Config } from "../policy/config/schema.js";
import type { Assessment } from "./assessment.js";
import type { BacktestResult, ObeyedFigures, ObeyedResult, Picks } from "./result.js";
import { type InstallVerdict, noVerdict, percent, verdictOf } from "./verdict.js";

/** One way of choosing reviewers, which is one column of the table. */
export interface Choice {
  heading: string;
  figures: ObeyedFigures;
}

export interface AdvisedSetting {
  /** A line of YAML, such as "count: 2". */
  line: string;
  explanation: string;
}

export interface Summary {
  verdict: InstallVerdict;
  /** Missing if there were no regular reviewers to simulate, or the config left the bot nobody to pick. */
  simulation?: {
    pulls: number;
    /** The bot at the advised settings. The verdict is about it. */
    bot: Choice & { picks: Picks[] };
    team: Choice & { picks: Picks[] };
    /** The rotation and, if the advice changes `spreadLoad`, the bot at the config's value. */
    others: Choice[];
  };
  /** What to put in the config. It is empty if the config has to be corrected first. */
  settings: AdvisedSetting[];
  /** A sentence on how well the bot foresees who really reviewed. */
  accuracy: string;
}

export const SIMULATION_EXPLAINED: string =
  "The figures come from a simulation in which your team does as the bot says. People know a file for a year after " +
  "they write or review a change to it, and files that no regular reviewer knows are not counted. A person would not " +
  "have answered if they wrote and reviewed nothing within a week. Your team's record lists only those who did " +
  "review, so it shows no unanswered requests.";

const SHADOW: AdvisedSetting = {
  line: "mode: shadow",
  explanation: "The bot only records whom it would ask. Remove this line once you agree with its picks.",
};

/** Puts an assessment into words. `wasTrainedOn` says that the ranker's weights were trained on this repository. */
export function summarise({ replay, obeyed, adjusted }: Assessment, config: Config, wasTrainedOn: boolean): Summary {
  const accuracy = describeAccuracy(replay);
  if (picksNobody(replay, obeyed)) {
    const reason = "This config leaves the bot nobody to pick for most pull requests. Correct it, and run this again.";
    return { verdict: noVerdict(reason), settings: [], accuracy };
  }
  if (!obeyed) {
    const reason = "Too few pull requests were reviewed to simulate this team. Start in shadow mode.";
    return { verdict: noVerdict(reason), settings: [SHADOW], accuracy };
  }

  const configured = obeyed.rankers[0]!;
  const advised = adjusted ?? configured;
  const rotation = obeyed.ownersRotation
    ? { name: "a rotation among the code owners", heading: "Code owners in turn", ...obeyed.ownersRotation }
    : { name: "a rotation among the regular reviewers", heading: "Everyone in turn", ...obeyed.rotation };
  const verdict = verdictOf(advised.figures, obeyed, rotation);
  if (adjusted) {
    verdict.reasons.push(`This is with spreadLoad: ${adjusted.spreadLoad}, in place of ${config.spreadLoad}.`);
  }
  if (wasTrainedOn) verdict.reasons.push("The bot was trained on this repository, so these figures flatter it.");
  return {
    verdict,
    simulation: {
      pulls: obeyed.pulls,
      bot: { ...advised, heading: "With the bot" },
      team: { ...obeyed.real, heading: "Your team's record" },
      others: [rotation, ...(adjusted ? [{ ...configured, heading: `Bot at spreadLoad: ${config.spreadLoad}` }] : [])],
    },
    settings: [
      ...(verdict.isFavourable ? [] : [SHADOW]),
      countSetting(obeyed, config),
      spreadLoadSetting(adjusted?.spreadLoad ?? config.spreadLoad),
    ],
    accuracy,
  };
}

function picksNobody({ rankers }: BacktestResult, obeyed: ObeyedResult | undefined): boolean {
  const isMost = (flags: boolean[]): boolean => flags.filter(Boolean).length > flags.length / 2;
  const scored = rankers[0]!.predictions.filter((prediction) => prediction.scored);
  return (
    isMost(scored.map(({ unpicked }) => unpicked === "nobody")) ||
    (obeyed !== undefined && isMost(obeyed.rankers[0]!.picks.map(({ picked }) => picked.length === 0)))
  );
}

/** Advises the whole number that is nearest to what was simulated, so that the figures hold for the advice. */
function countSetting({ wantedPicks, pulls }: ObeyedResult, { count: configured }: Config): AdvisedSetting {
  const count = Math.round(wantedPicks / pulls);
  const change = count === configured ? "" : ` Without this line the bot would ask for ${configured}.`;
  return {
    line: `count: ${count}`,
    explanation:
      "How many people should review each pull request. The simulation gave each one as many regular reviewers as " +
      `it really had, which is ${(wantedPicks / pulls).toFixed(1)} on average.${change}`,
  };
}

function spreadLoadSetting(spreadLoad: number): AdvisedSetting {
  return {
    line: `spreadLoad: ${spreadLoad}`,
    explanation:
      "How hard the bot tries to share out the work. At 0 it always asks the likeliest reviewer. A higher value " +
      "relieves the busiest people, and asks more often someone who knows the code less well.",
  };
}

/** Returns a sentence on top-3 accuracy, which is used because it does not depend on `count`, as the picks do. */
function describeAccuracy({ rankers }: BacktestResult): string {
  const own = rankers[0]!;
  const baseline = rankers.find((other) => other !== own && other.ranker === "most-active");
  const found = `Someone who really reviewed was in the bot's top three for ${percent(own.overall.top3)} of pull requests.`;
  if (!baseline) return found;
  return `${found} Naming the three most-active reviewers of the past month gets ${percent(baseline.overall.top3)}.`;
}
