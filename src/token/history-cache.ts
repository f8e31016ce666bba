import { createHash } from "node:crypto";
import { pullFields } from "../github/pulls/fields.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import { cachePath, readCacheFile, writeCacheFile } from "./cache-file.js";

/** A range of update times whose pull requests have not been read yet. It is read from `to` back to `from`. */
export interface Gap {
  from: Time;
  to: Time;
  cursor: string | null;
}

interface CacheHeader {
  format: string;
  readAt: Time;
  gaps: Gap[];
}

/** The format is a hash of the fields that we query, so a release that queries other fields discards an older cache. */
const FORMAT = createHash("sha256")
  .update(pullFields({ nested: false, teams: false, light: false }))
  .digest("hex");
const PULLS_PER_LINE = 500;

/** The pull requests that have been read from one repository. A missing, damaged or outdated cache starts empty. */
export class HistoryCache {
  readonly snapshots = new Map<number, PullSnapshot>();
  /** The cache has every pull request that was last updated before this time, apart from those in `gaps`. */
  readAt: Time = 0;
  /** The ranges that are still to be read, newest first. */
  gaps: Gap[] = [];

  private constructor(readonly path: string) {}

  static async open(apiUrl: string, repositoryId: number): Promise<HistoryCache> {
    const path = cachePath(apiUrl, repositoryId, "history");
    return new HistoryCache(path).load().catch(() => new HistoryCache(path));
  }

  async save(): Promise<void> {
    const snapshots = [...this.snapshots.values()];
    const lines: (CacheHeader | PullSnapshot[])[] = [{ format: FORMAT, readAt: this.readAt, gaps: this.gaps }];
    for (let start = 0; start < snapshots.length; start += PULLS_PER_LINE)
      lines.push(snapshots.slice(start, start + PULLS_PER_LINE));
    await writeCacheFile(this.path, lines);
  }

  /** Throws if the file is missing, damaged or of another format. */
  private async load(): Promise<this> {
    const lines = readCacheFile(this.path);
    const { format, readAt, gaps } = (await lines.next()).value as CacheHeader;
    if (format !== FORMAT) throw new Error("The cache has another format");
    for await (const line of lines)
      for (const snapshot of line as PullSnapshot[]) this.snapshots.set(snapshot.number, snapshot);
    return Object.assign(this, { readAt, gaps });
  }
}
