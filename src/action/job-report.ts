import { info, setFailed, setOutput, summary, warning } from "@actions/core";
import { code } from "../engine/messages/markdown.js";
import type { RateLimited } from "../github/client/rate-limits.js";
import { InputError } from "../history/input-error.js";
import { MINUTE } from "../history/time.js";
import { describeRun, type RunResult } from "../token/run-on-pull.js";
import type { Reporter } from "../token/session.js";

/** The Action waits this long at most for a rate limit to end, because a runner's minutes cost money. */
const LONGEST_WAIT = 2 * MINUTE;
const MAX_LINE_LENGTH = 1_000;

/**
 * Writes a run's log, annotations, job summary and outputs. Anyone who can read the repository can read these, so they
 * may say only what a comment could.
 */
export class JobReport implements Reporter {
  private readonly paragraphs: string[] = [];
  private readonly told = new Set<string>();
  private readonly picks: RunResult["picks"] = { people: [], teams: [] };

  /** Logs `text` as it is. Never pass users' text, because the runner obeys commands that it finds in the log. */
  say(text: string): void {
    info(text);
    this.paragraphs.push(text);
  }

  add(result: RunResult): void {
    this.picks.people.push(...result.picks.people);
    this.picks.teams.push(...result.picks.teams);
    for (const line of describeRun(result)) {
      info(line.replace(/\s+/g, " ").replaceAll("##[", "## ["));
      this.paragraphs.push(asText(line));
    }
    for (const step of result.steps) if (step.kind === "comment") this.paragraphs.push(step.text.replace(/^/gm, "> "));
  }

  note(text: string): void {
    if (this.told.has(text)) return;
    this.told.add(text);
    warning(text);
    this.paragraphs.push(`Note: ${asText(text)}`);
  }

  fail(text: string): void {
    if (this.told.has(text)) return;
    this.told.add(text);
    setFailed(text);
    this.paragraphs.push(...text.split("\n").map(asText));
  }

  readonly onLimit = ({ until, message }: RateLimited): void => {
    if (until - Date.now() > LONGEST_WAIT) throw new InputError(`${message}. The next scheduled run catches up.`);
    info(`${message}. Waiting.`);
  };

  progress(share: number, pulls: number): void {
    if (share < 1) info(`Reading GitHub: ${pulls} pull requests`);
  }

  async write(): Promise<void> {
    setOutput("reviewers", [...new Set(this.picks.people)]);
    setOutput("team-reviewers", [...new Set(this.picks.teams)]);
    if (process.env.GITHUB_STEP_SUMMARY)
      await summary.addRaw(["## Reviewgraph", ...this.paragraphs, ""].join("\n\n")).write();
  }
}

/** Returns a line as plain text, or as code if it has unusual characters. A quoted label must not become Markdown. */
function asText(line: string): string {
  return /^[\w\s,.:;'#/()-]*$/.test(line) ? line : code(line, MAX_LINE_LENGTH);
}
