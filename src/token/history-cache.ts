import { createHash, type Hash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { pullFields } from "../github/pulls/fields.js";
import { replaceFile } from "../history/replace-file.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Time } from "../history/time.js";

/** A stretch of GitHub's list, by time of last update, that has not been read. It is read from its newer end. */
export interface Gap {
  from: Time;
  to: Time;
  cursor: string | null;
}

interface Header {
  format: string;
  readAt: Time;
  gaps: Gap[];
}

/** A release that asks GitHub for other fields cannot use what an earlier one kept. */
const FORMAT = createHash("sha256")
  .update(pullFields({ nested: false, teams: false, light: false }))
  .digest("hex");
const PULLS_PER_LINE = 500;
const CHECKSUM_LINE_LENGTH = checksumLine(createHash("sha256")).length;

/**
 * What has been read of one repository, in one file that is replaced whole, so that runs which overlap or are killed
 * leave it consistent. It only saves time: one that is missing, damaged or of another format is read again.
 */
export class HistoryCache {
  readonly snapshots = new Map<number, PullSnapshot>();
  /** Everything that was updated before this moment is held, apart from the gaps. */
  readAt: Time = 0;
  /** Newest first. */
  gaps: Gap[] = [];

  private constructor(readonly path: string) {}

  static async open(apiUrl: string, repositoryId: number): Promise<HistoryCache> {
    const home = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
    const folder = `${encodeURIComponent(new URL(apiUrl).host)}-${repositoryId}`;
    const path = join(home, "reviewgraph", folder, "history.jsonl");
    return new HistoryCache(path).load().catch(() => new HistoryCache(path));
  }

  async save(): Promise<void> {
    // The repository may be private.
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await replaceFile(this.path, this.lines());
  }

  /** Throws if the file is missing, damaged or of another format. */
  private async load(): Promise<this> {
    const file = await readFile(this.path);
    const bytes = file.subarray(0, -CHECKSUM_LINE_LENGTH);
    const checksum = checksumLine(createHash("sha256").update(bytes));
    if (file.toString("utf8", bytes.length) !== checksum) throw new Error("The cache is damaged");
    let start = 0;
    const nextLine = (): unknown => {
      const end = bytes.indexOf("\n", start);
      const line = bytes.toString("utf8", start, end);
      start = end + 1;
      return JSON.parse(line);
    };
    const { format, readAt, gaps } = nextLine() as Header;
    if (format !== FORMAT) throw new Error("The cache has another format");
    while (start < bytes.length) {
      for (const snapshot of nextLine() as PullSnapshot[]) this.snapshots.set(snapshot.number, snapshot);
    }
    return Object.assign(this, { readAt, gaps });
  }

  /** Yields the header, the pull requests, and last a checksum of those lines. */
  private async *lines(): AsyncGenerator<string> {
    const hash = createHash("sha256");
    const line = (value: Header | PullSnapshot[]): string => {
      const text = `${JSON.stringify(value)}\n`;
      hash.update(text);
      return text;
    };
    const snapshots = [...this.snapshots.values()];
    yield line({ format: FORMAT, readAt: this.readAt, gaps: this.gaps });
    for (let start = 0; start < snapshots.length; start += PULLS_PER_LINE) {
      yield line(snapshots.slice(start, start + PULLS_PER_LINE));
    }
    yield checksumLine(hash);
  }
}

function checksumLine(hash: Hash): string {
  return `"${hash.digest("hex")}"\n`;
}
