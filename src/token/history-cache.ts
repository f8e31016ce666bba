import { createHash } from "node:crypto";
import { pullFields } from "../github/pulls/fields.js";
import type { PullSnapshot } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import { cachePath, readCacheFile, writeCacheFile } from "./cache-file.js";

/** A stretch of GitHub's list, by time of last update, that has not been read. It is read from its newer end. */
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

/** A release that asks GitHub for other fields cannot use what an earlier one kept. */
const FORMAT = createHash("sha256")
  .update(pullFields({ nested: false, teams: false, light: false }))
  .digest("hex");
const PULLS_PER_LINE = 500;

/** What has been read of one repository. It only saves time: one that is missing, damaged or outdated is read again. */
export class HistoryCache {
  readonly snapshots = new Map<number, PullSnapshot>();
  /** Everything that was updated before this moment is held, apart from the gaps. */
  readAt: Time = 0;
  /** Newest first. */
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
