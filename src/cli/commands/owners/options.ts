import type { Time } from "../../../history/time.js";

/** The options of `owners`, as parsed. declare.ts says what each means. */
export interface OwnersOptions {
  codeowners?: string;
  config?: string;
  to?: Time;
  without?: string[];
  write?: string;
  report?: string;
  json?: boolean;
}
