import type { Time } from "../../../history/time.js";
import type { RankerName } from "../../../ranking/ranker.js";
import type { OfflineOptions } from "../../arguments.js";

/** The options of `suggest`, as parsed. declare.ts says what each means. */
export interface SuggestOptions extends OfflineOptions {
  pr?: number;
  full?: boolean;
  author?: string;
  files?: string[];
  at?: Time;
  ranker?: RankerName;
  title?: string;
  labels?: string[];
  base?: string;
}
