// What earlier runs saw of each pull request, cached beside the history. With it, the schedule can tell what is due
// without reading each pull request, and a decision outlives a deleted comment. Only scheduled runs can save the
// Action's cache, so the notes may lag behind the comments' headers, or be missing.

import { existsSync } from "node:fs";
import type { BranchRules, PullSnapshot } from "../history/snapshot.js";
import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import type { OwnerLines } from "../policy/requirements.js";
import type { Observations } from "../policy/review-state/activity.js";
import type { DecisionRecord } from "../policy/review-state/decision-log.js";
import { cachePath, readCacheFile, writeCacheFile } from "./cache-file.js";
import type { Session } from "./session.js";

export interface PullNotes {
  /**
   * The completed decisions. They are redacted as in a header, since any workflow can restore the cache, even a fork's.
   */
  decisions: DecisionRecord[];
  observations?: Observations;
  /** The result of `versionOf` when a run last looked at the pull request. */
  version?: string;
  /** What the history's snapshots leave out. It is missing if the pull request was left alone. */
  reading?: {
    fields: Pick<PullSnapshot, "requestedTeams" | "teamRequests" | "removedTeams" | "codeOwnerRequests" | "stackBase">;
    ownerLines: OwnerLines;
    branchRules?: BranchRules;
  };
  /** Whether the app looks after it. */
  isApps?: boolean;
  /** This is set if the last look could not meet a requirement, and no absent person is expected back to meet it. */
  attempt?: { signature: string; at: Time };
}

interface NotesHeader {
  format: number;
  firstRunAt: Time;
  /** When the Action's workflow arrived, if that is known. */
  installedAt?: Time;
  /** When a run first found a cache or a comment header from an older release. It is missing if none has. */
  upgradedAt?: Time;
  /** The reviewers whom the last scheduled run found to have no write access. */
  withoutAccess: Login[];
}

const FORMAT = 1;

export interface Notes extends NotesHeader {
  pulls: Map<number, PullNotes>;
}

/**
 * Returns the cached notes, or empty ones if the file is missing, damaged or in another format. Call this before
 * reading the history, because a history cache without notes is taken as the sign of an upgrade.
 */
export async function readNotes({ apiUrl, repository }: Session, now: Time): Promise<Notes> {
  const path = cachePath(apiUrl, repository.id, "notes");
  const values: unknown[] = [];
  try {
    for await (const value of readCacheFile(path)) values.push(value);
  } catch {
    // The comments' headers still have the decisions.
  }
  const [header, ...pulls] = values as [NotesHeader?, ...[number, PullNotes][]];
  if (header?.format === FORMAT) return { ...header, pulls: new Map(pulls) };
  const isUpgrade = !existsSync(path) && existsSync(cachePath(apiUrl, repository.id, "history"));
  const upgradedAt = isUpgrade ? now : undefined;
  return { format: FORMAT, firstRunAt: now, upgradedAt, withoutAccess: [], pulls: new Map() };
}

export async function saveNotes({ apiUrl, repository, reporter }: Session, { pulls, ...header }: Notes): Promise<void> {
  await writeCacheFile(cachePath(apiUrl, repository.id, "notes"), [header, ...pulls]).catch(({ message }: Error) => {
    reporter.note(`The notes could not be cached, so the next run reads each pull request again: ${message}`);
  });
}

/**
 * Returns a string that changes whenever a cleaned pull request does. `updatedAt` alone misses changes within a second.
 */
export function versionOf({ updatedAt, headSha, reviews, requests, removed, timeline }: PullSnapshot): string {
  return [updatedAt, headSha, reviews.length, requests.length, removed.length, timeline.length].join();
}
