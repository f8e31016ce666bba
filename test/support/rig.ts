import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { type Rig, startRig } from "../../demo/rig.js";
import { quickDatabase } from "./database.js";

/** A Monday morning. */
export const START = Date.parse("2026-06-01T09:00:00Z");

/** One app for a whole test file. Every test also checks that the traffic kept to GitHub's schemas. */
export function useRig(options = {}): () => Rig {
  let rig: Rig;
  let database: Awaited<ReturnType<typeof quickDatabase>>;
  beforeAll(async () => {
    database = await quickDatabase();
    rig = await startRig({
      startAt: START,
      ...options,
      env: { LOG_LEVEL: process.env.TEST_LOG_LEVEL ?? "silent", ...database.env, ...options.env },
      standIn: { validate: true, ...options.standIn },
    });
  });
  afterEach(() => {
    rig.github.faults.clear();
    rig.github.webhooks.clear();
    expect(rig.github.violations.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await rig.stop();
    await database.drop();
  });
  return () => rig;
}
