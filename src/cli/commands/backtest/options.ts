import type { Protocol } from "../../../backtest/result.js";
import type { Span } from "../../../history/time.js";
import type { RankerName } from "../../../ranking/ranker.js";
import type { OfflineOptions } from "../../arguments.js";
import type { ExperimentOptions } from "./experiments.js";
import type { TeamStudyOptions } from "./team-study.js";

/** The options of `backtest`, as parsed. declare.ts says what each means. */
export interface BacktestOptions extends OfflineOptions, ExperimentOptions, TeamStudyOptions, Partial<Span> {
  ranker?: RankerName[];
  protocol?: Protocol;
  predictions?: string;
  report?: string;
}
