export type FindingKind =
  "no-files" | "overridden" | "cannot-review" | "inactive" | "others-review" | "unowned" | "one-person";

/** One fault, as plain data. `reviewgraph owners --json` prints these fields, so scripts depend on their names. */
export interface Finding {
  kind: FindingKind;
  /** The CODEOWNERS line, or null for a finding about a directory. */
  line: number | null;
  /** The line's pattern as it is written, or a directory such as `src/billing/`. The root is `/`. */
  path: string;
  /** The login or `org/team` that the finding is about, if it is about one. */
  owner: string | null;
  /** Logins, or teams as `org/team`, best first. */
  suggested: string[];
  /** How many of the year's pull requests it affected. Findings are sorted by this. */
  cost: number;
  /** A sentence or two for the reader on what was found. `fix` says what to do about it. */
  evidence: string;
  fix: string;
}

export function mostCostlyFirst(first: Finding, second: Finding): number {
  const byPath = first.path < second.path ? -1 : Number(first.path > second.path);
  return second.cost - first.cost || (first.line ?? 0) - (second.line ?? 0) || byPath;
}
