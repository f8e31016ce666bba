import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import type { Query } from "../ranker.js";
import type { PullCatalogue } from "./pull-catalogue.js";
import type { Tallies } from "./tallies.js";

export const INPUT_GROUPS = [
  "activity",
  "author",
  "requests",
  "titles",
  "paths",
  "context",
  "hypergraph",
  "team",
] as const;
export type InputGroup = (typeof INPUT_GROUPS)[number];

export interface Input {
  group: InputGroup;
  name: string;
}

/** What inputs are measured from. */
export interface InputSource {
  index: HistoryIndex;
  query: Query;
  catalogue: PullCatalogue;
  tallies: Tallies;
  shortlist: Login[];
  /** Each shortlisted person's row in `tallies`. */
  rows: number[];
}

/** Inputs that are measured together. Each spreads over roughly one unit, and is NaN when unknown. */
export interface InputSet {
  inputs: Input[];
  /** One row for each input, with a value for each person on the shortlist. */
  measure(source: InputSource): number[][];
}
