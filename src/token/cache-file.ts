// Reads and writes the files that are cached between runs. A file is replaced whole, so overlapping or killed runs
// cannot leave half of one. Its last line is a checksum, so a damaged file is detected.

import { createHash, type Hash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { replaceFile } from "../history/replace-file.js";

const CHECKSUM_LINE_LENGTH = checksumLine(createHash("sha256")).length;

export function cachePath(apiUrl: string, repositoryId: number, name: "history" | "notes"): string {
  const home = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return join(home, "reviewgraph", `${encodeURIComponent(new URL(apiUrl).host)}-${repositoryId}`, `${name}.jsonl`);
}

/** Yields the values that were written, in order. It throws before the first if the file is missing or damaged. */
export async function* readCacheFile(path: string): AsyncGenerator<unknown> {
  const file = await readFile(path);
  const bytes = file.subarray(0, -CHECKSUM_LINE_LENGTH);
  const checksum = checksumLine(createHash("sha256").update(bytes));
  if (file.toString("utf8", bytes.length) !== checksum) throw new Error("The cache is damaged");
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf("\n", start);
    yield JSON.parse(bytes.toString("utf8", start, end));
    start = end + 1;
  }
}

export async function writeCacheFile(path: string, values: Iterable<unknown>): Promise<void> {
  // Only this user may read the folder, because the repository may be private.
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await replaceFile(path, linesOf(values));
}

async function* linesOf(values: Iterable<unknown>): AsyncGenerator<string> {
  const hash = createHash("sha256");
  for (const value of values) {
    const line = `${JSON.stringify(value)}\n`;
    hash.update(line);
    yield line;
  }
  yield checksumLine(hash);
}

function checksumLine(hash: Hash): string {
  return `"${hash.digest("hex")}"\n`;
}
