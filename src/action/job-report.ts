import { info, setFailed, setOutput, summary, warning } from "@actions/core";
import { code } from "../engine/messages/markdown.js";
import type { RateLimited } from "../github/client/rate-limits.js";
import { InputError } from "../history/input-error.js";
import { MINUTE } from "../history/time.js";
import { describeServed, type Served } from "../token/serve-pull.js";
import type { Reporter } from "../token/session.js";

/** A runner's minutes are paid for. */
const LONGEST_WAIT = 2 * MINUTE;
const MAX_LINE_LENGTH = 1_000;

/**
 * The log, the annotations, the job summary and the outputs. Whoever can read the repository can read them, so they
 * hold nothing that a comment could not.
 */
export class JobReport implements Reporter {
  private readonly paragraphs: string[] = [];
  private readonly told = new Set<string>();
  private readonly picks: Served["picks"] = { people: [], teams: [] };

  /** Only for our own words: the runner obeys commands that it finds in the log. */
  say(text: string): void {
    info(text);
    this.paragraphs.push(text);
  }

  add(served: Served): void {
    this.picks.people.push(...served.picks.people);
    this.picks.teams.push(...served.picks.teams);
    for (const line of describeServed(served)) {
      info(line.replace(/\s+/g, " ").replaceAll("##[", "## ["));
      this.paragraphs.push(asText(line));
    }
    for (const step of served.steps) if (step.kind === "comment") this.paragraphs.push(step.text.replace(/^/gm, "> "));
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

/** A line can quote a label, a branch or the config, which must not become Markdown. */
function asText(line: string): string {
  return /^[\w\s,.:;'#/()-]*$/.test(line) ? line : code(line, MAX_LINE_LENGTH);
}
