// Translates an `auto_assign.yml`, the config of the auto-assign App and Action, into our own config.

import { z } from "zod";
import { isTeamName } from "../name-resolver.js";
import type { ConfigFile } from "./schema.js";
import { authorName, MAX_REVIEWERS, MAX_RULES, name, text } from "./values.js";

const names = z.array(name);
const groups = z
  .record(z.string(), names)
  .refine((lists) => Object.keys(lists).length <= MAX_RULES, `has more than ${MAX_RULES} groups. Merge some.`);
const sampleSize = z.int().min(0).max(MAX_REVIEWERS);

/** The keys of auto-assign's App and Action. Any other key is ignored, unless it looks like a typo for one of these. */
export const autoAssignSchema = z
  .object({
    addReviewers: z.boolean(),
    addAssignees: z.union([z.boolean(), z.literal("author")], { error: "must be true, false or author." }),
    reviewers: names,
    numberOfReviewers: sampleSize,
    useReviewGroups: z.boolean(),
    reviewGroups: groups,
    assignees: names,
    numberOfAssignees: sampleSize,
    useAssigneeGroups: z.boolean(),
    assigneeGroups: groups,
    skipKeywords: z.array(text),
    skipUsers: z.array(authorName),
    filterLabels: z.object({ include: z.array(text), exclude: z.array(text) }).partial(),
    runOnDraft: z.boolean(),
    _extends: z.string().refine(() => false, "is not followed. Copy the settings that it points to into this file."),
  })
  .partial();

type AutoAssign = z.input<typeof autoAssignSchema>;

/** The defaults in which auto-assign differs from us. An organisation's own settings still override them. */
export const AUTO_ASSIGN_DEFAULTS: ConfigFile = { maxReviewers: MAX_REVIEWERS, skip: { titleWords: [] } };

export function translateAutoAssign(file: AutoAssign): ConfigFile {
  return {
    ...translateReviewers(file),
    // The file has no way to say otherwise, and a repository that moves over expects the same people as before.
    inheritRules: false,
    assign: translateAssignees(file),
    skip: {
      titleWords: file.skipKeywords,
      authors: file.skipUsers,
      labels: file.filterLabels?.exclude,
      unlessLabels: file.filterLabels?.include,
      drafts: file.runOnDraft === undefined ? undefined : !file.runOnDraft,
    },
  };
}

function translateReviewers(file: AutoAssign): ConfigFile {
  const lists = file.addReviewers ? reviewerLists(file) : [];
  const pool = lists.flat();
  const count = headcountOf(file.numberOfReviewers);
  // A single list of people becomes a pool, where any existing reviewer counts. Otherwise each list becomes a rule.
  if (lists.length === 1 && count !== "all" && !pool.some(isTeamName)) return { count, pool, rules: [], fallback: [] };
  return { count: 0, pool, rules: lists.map((reviewers) => ({ reviewers, count, requestTeams: true })), fallback: [] };
}

function translateAssignees(file: AutoAssign): ConfigFile["assign"] {
  const grouped = file.useAssigneeGroups ? Object.values(file.assigneeGroups ?? {}) : [];
  const own = grouped.length > 0 ? grouped : file.assignees && [file.assignees];
  const lists = file.addAssignees === true ? (own ?? reviewerLists(file)) : [];
  // The auto-assign App takes 0 for everyone, while its Action takes 0 for a missing number.
  const count = headcountOf(file.numberOfAssignees ?? file.numberOfReviewers);
  const people = lists.map((list) => list.filter((entry) => !isTeamName(entry)));
  return {
    author: file.addAssignees === "author",
    reviewers: false,
    groups: people.filter((from) => from.length > 0).map((from) => ({ from, count })),
  };
}

function reviewerLists(file: AutoAssign): string[][] {
  const grouped = file.useReviewGroups ? Object.values(file.reviewGroups ?? {}) : [];
  return (grouped.length > 0 ? grouped : [file.reviewers ?? []]).filter((list) => list.length > 0);
}

/** The auto-assign App and Action both pick one person if the number is missing. */
function headcountOf(sampleSize: number = 1): number | "all" {
  return sampleSize === 0 ? "all" : sampleSize;
}
