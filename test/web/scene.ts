import type { Rig } from "../../demo/rig.js";
import { DAY, HOUR } from "../../src/history/time.js";
import { createWeb } from "../../src/web/web.js";
import { useRig } from "../support/rig.js";

export const useDashboard = (options = {}) => useRig({ ...options, app: { pages: createWeb } });

/** Merged pull requests, one a day up to `now`, each reviewed three hours after it opened. */
export function pastPulls(now: number, changes: { file: string; author: string; reviewer: string; title?: string }[]) {
  return changes.map(({ file, author, reviewer, title }, position) => {
    const createdAt = now - (changes.length - position + 1) * DAY;
    return {
      ...{ number: position + 1, author, title, createdAt, files: [file], laterFiles: [] },
      ...{ commits: [], comments: [], reviewComments: [], merged: true, closedAt: createdAt + 4 * HOUR },
      reviews: [{ by: reviewer, at: createdAt + 3 * HOUR, state: "approved" as const }],
    };
  });
}

export const times = <Item>(count: number, ...items: Item[]) => Array.from({ length: count }, () => items).flat();

export async function decisionPath(rig: Rig, repository, pull) {
  const [{ id }] = await rig.app.services.database.sql(
    "select id from decisions where repository_id = $1 and number = $2 order by id desc",
    [repository.id, pull.number],
  );
  return `/decisions/${id}`;
}
