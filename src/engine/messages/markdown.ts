import type { RepositoryFacts } from "../../history/snapshot.js";
import type { Style } from "../../policy/output/wording.js";

const MAX_CODE_LENGTH = 200;

/**
 * Returns a code span, inside which nothing is a mention, a link or markup. Long text loses its start, since the end of
 * a path matters most.
 */
export function code(text: string, maxLength: number = MAX_CODE_LENGTH): string {
  const short = text.length > maxLength ? `…${[...text].slice(1 - maxLength).join("")}` : text;
  const flat = short.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202A-\u202E\u2066-\u2069]/gu, " ");
  const longestRun = Math.max(0, ...Array.from(flat.matchAll(/`+/g), ([run]) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return longestRun > 0 || flat === "" ? `${fence} ${flat} ${fence}` : `${fence}${flat}${fence}`;
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  // A pipe ends a cell even inside a code span, and a backslash before it would undo its escape.
  const cell = (text: string): string => text.replaceAll("\\|", "\\ |").replaceAll("|", "\\|");
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

export function styleFor(repository: Pick<RepositoryFacts, "url">): Style {
  return { code: (text) => code(text), pull: (number) => `[#${number}](${quietPullUrl(repository.url, number)})` };
}

/**
 * Returns a link to a pull request that leaves no "mentioned this" line there, as a plain link would. On github.com it
 * uses the redirect host. An Enterprise Server has none, so there it links to a search for the number.
 */
function quietPullUrl(repositoryUrl: string, number: number): string {
  const { host, pathname } = new URL(repositoryUrl);
  return host === "github.com"
    ? `https://redirect.github.com${pathname}/pull/${number}`
    : `${repositoryUrl}/pulls?q=is%3Apr+${number}`;
}
