import { z } from "zod";
import { HISTORY_LIMITS } from "./limits.js";
import { parseTime, TIME_FORMAT } from "./parse-time.js";
import { readSavedPath } from "./paths.js";
import { asAppLogin } from "./people.js";
import type { PullRequest } from "./types.js";

const time = z.string(`expected ${TIME_FORMAT}`).transform((text, context) => {
  const parsed = parseTime(text);
  if (parsed !== undefined) return parsed;
  context.issues.push({
    code: "custom",
    input: text,
    message: `${JSON.stringify(text.slice(0, 40))} is not ${TIME_FORMAT}`,
  });
  return z.NEVER;
});

const name = z.string().trim().min(1).max(HISTORY_LIMITS.nameLength);
const login = name.regex(/^@?[^@\p{Cc}][^\p{Cc}]*$/u, "expected a login").overwrite(asAppLogin);
const count = z.int().nonnegative();
const path = z
  .string()
  .min(1)
  .max(HISTORY_LIMITS.pathLength)
  .overwrite(readSavedPath)
  .refine(
    (text) => text.length <= HISTORY_LIMITS.pathDepth || text.split("/").length <= HISTORY_LIMITS.pathDepth,
    `a path may be at most ${HISTORY_LIMITS.pathDepth} directories deep`,
  );
const activity = z.object({ by: login, at: time });
const reviewVerdict = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(["approved", "changes_requested", "commented", "dismissed"]));

/** The length is checked first, so that an oversized list is refused before its items are looked at. */
function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  const isShort = (value: unknown): boolean => !Array.isArray(value) || value.length <= HISTORY_LIMITS.listLength;
  return z.unknown().refine(isShort, `a list may hold at most ${HISTORY_LIMITS.listLength} items`).pipe(z.array(item));
}

function listOrEmpty<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return optional(list(item)).transform((items) => items ?? []);
}

function distinct(paths: string[]): string[] {
  return [...new Set(paths)];
}

/** Exporters write null for what they do not know. */
function optional<Value extends z.ZodType>(value: Value): z.ZodOptional<z.ZodType<z.output<Value> | undefined>> {
  return value
    .nullish()
    .transform((given) => given ?? undefined)
    .optional();
}

/** One line of a history file. Unknown fields are dropped. */
export const pullSchema: z.ZodType<PullRequest> = z.compile(
  z.object({
    number: z.int().positive(),
    author: login,
    createdAt: time,
    files: list(path).transform(distinct),
    laterFiles: listOrEmpty(path).transform(distinct),
    commits: listOrEmpty(activity.extend({ lines: count, fileCount: optional(count) })),
    reviews: listOrEmpty(activity.extend({ state: optional(reviewVerdict) })),
    comments: listOrEmpty(activity),
    reviewComments: listOrEmpty(activity),
    title: optional(z.string()),
    lines: optional(count),
    fileLines: optional(list(z.object({ path, lines: count }))),
    closedAt: optional(time),
    merged: optional(z.boolean()),
    mergedBy: optional(login),
    requests: optional(list(activity.extend({ reviewer: login, removedAt: optional(time) }))),
    renames: optional(list(z.object({ from: path, to: path }))),
    labels: optional(list(z.string())),
    baseBranch: optional(z.string()),
    reverts: optional(z.int().positive()),
    draft: optional(z.boolean()),
    people: optional(z.record(login, z.object({ teams: optional(list(name)), location: optional(name) }))),
  }),
);
