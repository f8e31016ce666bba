// Phrases that the findings, the terminal and the pages share.
import { formatDay } from "../history/parse-time.js";
import type { Login } from "../history/types.js";
import type { Audit } from "./audit.js";
import { type PastChange, reviewCounts } from "./changes.js";

const NAMED_REVIEWERS = 3;
const LIST = new Intl.ListFormat("en-GB");

/** For example, "ana, bo and cy". */
export function listed(names: readonly string[]): string {
  return LIST.format(names);
}

export function changeCount(count: number): string {
  return `${count} ${count === 1 ? "change" : "changes"}`;
}

/** For example, "ana reviewed 12, bo 7 and cy 3.", for the busiest of `people`. */
export function whoReviewed(changes: readonly PastChange[], people: ReadonlySet<Login>): string {
  const busiest = reviewCounts(changes)
    .filter(([login]) => people.has(login))
    .slice(0, NAMED_REVIEWERS);
  const parts = busiest.map(([login, count], position) => `${login} ${position === 0 ? "reviewed " : ""}${count}`);
  return parts.length === 0 ? "Nobody who could own them has reviewed them." : `${listed(parts)}.`;
}

/** Returns names as CODEOWNERS has them, such as "@ana @acme/db". */
export function asOwners(names: readonly string[]): string {
  return names.map((name) => (name.includes("@") ? name : `@${name}`)).join(" ");
}

/** Returns the audit in one sentence, such as "3 findings, from 412 pull requests in the year to 2024-03-31." */
export function headline({ findings, without, changes, at }: Audit): string {
  const basis = `${changes.toLocaleString("en-GB")} pull ${changes === 1 ? "request" : "requests"} in the year to ${formatDay(at - 1)}`;
  const count = (number: number, one: string, many: string): string => `${number || "no"} ${number === 1 ? one : many}`;
  if (!without) return `${count(findings.length, "finding", "findings")}, from ${basis}.`.replace(/^n/, "N");
  const directories = findings.filter(({ line }) => line === null).length;
  const lost = `${count(directories, "directory", "directories")} and ${count(findings.length - directories, "line", "lines")}`;
  const subject = findings.length === 0 ? "Nothing rests" : `${lost} rest`;
  return `${subject} on ${listed(without)} alone, going by ${basis}.`.replace(/^n/, "N");
}
