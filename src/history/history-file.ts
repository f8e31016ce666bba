import { pipeline, Readable } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import { createGzip } from "node:zlib";
import { z } from "zod";
import { cleanPull } from "./clean.js";
import { InputError } from "./input-error.js";
import { HISTORY_LIMITS } from "./limits.js";
import { byOpening } from "./opening-order.js";
import { formatTime } from "./parse-time.js";
import { pullSchema } from "./pull-schema.js";
import { forEachLine, isGzipName, tooLarge } from "./read-lines.js";
import { replaceFile } from "./replace-file.js";
import { unifySpellings } from "./spellings.js";
import type { PullRequest } from "./types.js";

const TIME_FIELDS = new Set(["createdAt", "closedAt", "at", "removedAt"]);

/** Returns a history file's pull requests, cleaned and oldest first. */
export async function readHistoryFile(path: string): Promise<PullRequest[]> {
  return (await readRawHistory(path)).map(cleanPull);
}

/** Returns them uncleaned, oldest first. A backtest needs that, since it counts even a review after the merge. */
export async function readRawHistory(path: string): Promise<PullRequest[]> {
  const found = new Map<number, { pull: PullRequest; lineNumber: number }>();
  let entries = 0;
  await forEachLine(path, (line, lineNumber) => {
    const text = line.trim();
    if (text === "") return;
    const place = `${path}, line ${lineNumber}`;
    const pull = parsePull(text, place);
    const earlier = found.get(pull.number);
    if (earlier && !isDeepStrictEqual(earlier.pull, pull)) {
      throw new InputError(
        `${place}, field number: #${pull.number} is also on line ${earlier.lineNumber}, with other content. ` +
          "Keep one of them: a file holds one repository.",
      );
    }
    if (earlier) return;
    found.set(pull.number, { pull, lineNumber });
    for (const value of Object.values(pull)) entries += Array.isArray(value) ? value.length : 0;
    if (found.size > HISTORY_LIMITS.pulls) throw tooLarge(path, `${HISTORY_LIMITS.pulls} pull requests`);
    if (entries > HISTORY_LIMITS.entries) throw tooLarge(path, `${HISTORY_LIMITS.entries} paths and events`);
  });
  const pulls = Array.from(found.values(), ({ pull }) => pull).sort(byOpening);
  unifySpellings(pulls);
  return pulls;
}

/**
 * Writes one pull request a line, oldest first, gzipped if the name ends in .gz. A failure leaves an existing file
 * intact.
 */
export async function writeHistoryFile(path: string, pulls: readonly PullRequest[]): Promise<void> {
  await replaceFile(path, encoded(pulls, isGzipName(path)));
}

/** This is a generator so that gzip starts only once someone reads from it, and can receive its errors. */
async function* encoded(pulls: readonly PullRequest[], gzip: boolean): AsyncGenerator<string | Buffer> {
  yield* gzip ? pipeline(Readable.from(linesOf(pulls)), createGzip(), () => {}) : linesOf(pulls);
}

function* linesOf(pulls: readonly PullRequest[]): Generator<string> {
  const timesAsText = (field: string, value: unknown): unknown =>
    typeof value === "number" && TIME_FIELDS.has(field) ? formatTime(value) : value;
  for (const pull of pulls.toSorted(byOpening)) yield `${JSON.stringify(pull, timesAsText)}\n`;
}

function parsePull(line: string, place: string): PullRequest {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch (error) {
    // The parser quotes the line, which may hold terminal escapes.
    const fault = (error as Error).message.replace(/\p{Cc}/gu, " ");
    throw new InputError(`${place}: not JSON (${fault}). Write one whole pull request a line.`);
  }
  const result = pullSchema.safeParse(json);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  if (path.length === 0) throw new InputError(`${place}: expected one pull request, as a JSON object.`);
  throw new InputError(`${place}, field ${z.core.toDotPath(path)}: ${message}`);
}
