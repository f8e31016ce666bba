import type { Decision } from "../../policy/types.js";
import { describeWarning } from "../../policy/wording.js";
import { styleFor } from "./markdown.js";
import { hidesConfig, type Venue } from "./venue.js";

const MAX_WARNINGS = 5;
const UNNAMED_TEAM = "A team was not found, or has no write access to this repository.";

/** What a reader should know about a decision, besides its people: one paragraph each. */
export function notesOn(decision: Decision, venue: Venue): string[] {
  const warnings = decision.warnings.map((warning) =>
    hidesConfig(venue) ? UNNAMED_TEAM : describeWarning(warning, styleFor(venue.repository)),
  );
  return [
    ...[...new Set(warnings)].slice(0, MAX_WARNINGS),
    ...(decision.filesPartial ? ["GitHub lists at most 3,000 files, so this rests on a partial list."] : []),
  ];
}
