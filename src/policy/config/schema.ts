import { z } from "zod";
import { RANKER_NAMES } from "../../ranking/ranker.js";
import type { LinguistMarks } from "../patterns/git-attributes.js";
import { hours, timezone, weekdays } from "./time-values.js";
import {
  account,
  authorName,
  day,
  headcount,
  login,
  MAX_REVIEWERS,
  MAX_RULES,
  name,
  pathPattern,
  text,
  withChoices,
} from "./values.js";

const USUAL_CAP = 5;

const names = z.array(name);
const someNames = names.min(1);

const skip = z.strictObject({
  drafts: z.boolean().default(true).describe("Ask nobody while the pull request is a draft."),
  authors: z.array(authorName).default([]).describe("Skip pull requests by these people, bots or teams."),
  labels: z.array(text).default([]).describe("Ask nobody while it has any of these labels."),
  unlessLabels: z.array(text).default([]).describe("If given, ask nobody until it has one of these labels."),
  titleWords: z
    .array(text)
    .default(["wip"])
    .describe("Ask nobody while its title has any of these whole words or phrases."),
  baseBranches: z
    .array(withChoices)
    .default([])
    .describe("Skip pull requests into these branches, such as `release/*`."),
  paths: z
    .array(pathPattern)
    .default([])
    .describe("Skip a pull request if every file that it changes matches these patterns."),
});

/** Marks a key that must have a value. Elsewhere a blank key counts as left out, which would silently widen a rule. */
const NEVER_BLANK = { not: { type: "null" } } as const;

const rule = z
  .strictObject({
    paths: z
      .array(pathPattern)
      .min(1)
      .default(["*"])
      .meta(NEVER_BLANK)
      .describe("At least one changed file must match these patterns."),
    authors: z
      .array(authorName)
      .min(1)
      .optional()
      .meta(NEVER_BLANK)
      .describe("The author must be among these people, bots or teams."),
    labels: z
      .array(text)
      .min(1)
      .optional()
      .meta(NEVER_BLANK)
      .describe("The pull request must have one of these labels, such as `risk/*`."),
    baseBranches: z
      .array(withChoices)
      .min(1)
      .optional()
      .meta(NEVER_BLANK)
      .describe("The pull request must go into one of these branches, such as `release/*`."),
    minLines: z
      .int()
      .min(0)
      .optional()
      .meta(NEVER_BLANK)
      .describe("At least this many lines must change, apart from lock files and generated or vendored code."),
    reviewers: someNames
      .optional()
      .meta(NEVER_BLANK)
      .describe("The people and teams to choose from. Without it, the rule only raises the top-level `count`."),
    count: headcount
      .optional()
      .meta({ default: 1, description: "How many of them must review. Those who are already reviewing count." }),
    requestTeams: z
      .boolean()
      .default(false)
      .describe("Request each GitHub team in `reviewers` as a whole. `count` then applies only to the other names."),
  })
  .refine(({ reviewers, count, requestTeams }) => reviewers || (typeof count === "number" && !requestTeams), {
    path: ["reviewers"],
    error: "is missing. Add it, or give only a number as `count` to ask for more reviewers of any kind.",
  })
  .transform(({ reviewers = [], count = 1, ...rest }) => ({ ...rest, reviewers, count }));

const urgent = z.strictObject({
  labels: z.array(text).default([]).describe("The labels that make a pull request urgent, such as `hotfix`."),
});

const limits = z.strictObject({
  default: z.int().min(0).optional().describe("The limit for everyone who is not under `limits.people`."),
  people: z
    .record(login, z.int().min(0))
    .default({})
    .describe("Each person's own limit, such as `{ bob: 2 }`. With 0, they are never asked."),
});

const person = z.strictObject({
  timezone: timezone.optional().describe("Their time zone, such as `Europe/Berlin`. The default is UTC."),
  days: weekdays
    .optional()
    .describe("Their working days, such as `[mon, tue]` or `sun-thu`. The default is Monday to Friday."),
  hours: hours
    .optional()
    .describe("Their working hours. The default is `09:00-17:00` if they have a `timezone`, or else all day."),
  share: z
    .number()
    .positive("must be more than 0. To never ask someone, list them under exclude.")
    .max(10, "must be at most 10. Half the usual load is 0.5.")
    .optional()
    .describe("Their part of the usual load. With 0.5, the bot aims to ask them half as often."),
  learning: z
    .array(pathPattern)
    .optional()
    .describe("Paths that they want to learn. They join those reviews beside someone who knows the files."),
});

const absence = z
  .strictObject({
    who: someNames.describe("The people and teams who are away."),
    from: day.optional().describe("The first day away, in their time zone. Without it, they are away already."),
    until: day.optional().describe("The last day away, in their time zone. Without it, the absence has no end."),
  })
  .refine(({ from, until }) => !from || !until || from <= until, "ends before it begins. Swap `from` and `until`.");

const assign = z.strictObject({
  author: z.boolean().default(false).describe("Assign the author."),
  reviewers: z.boolean().default(false).describe("Assign the people who are picked to review."),
  groups: z
    .array(
      z.strictObject({
        from: someNames.describe("The people and teams to choose from."),
        count: headcount.default(1).describe("How many of them to assign."),
      }),
    )
    .max(MAX_RULES)
    .default([])
    .describe("Assign the best people from each of these groups. Those who are reviewing come first."),
});

/** The one declaration of every key. Types, defaults, validation, the JSON Schema and the manual come from it. */
export const configFileSchema = z
  .strictObject({
    mode: z
      .enum(["request", "suggest", "shadow", "off"])
      .default("request")
      .describe("`request` asks for reviews, `suggest` only comments, `shadow` only records, and `off` does nothing."),
    count: z
      .int()
      .min(0)
      .max(MAX_REVIEWERS)
      .default(2)
      .describe("How many reviewers a pull request needs. Those whom others have requested count."),
    maxReviewers: z
      .int()
      .min(1)
      .max(MAX_REVIEWERS)
      .optional()
      .describe(
        `The most people whom a pull request waits for at once. The default is ${USUAL_CAP}, or \`count\` if that is higher.`,
      ),
    ranker: z
      .enum(RANKER_NAMES)
      .default("blend")
      .describe("The method that ranks people. All but `blend` are mainly for comparison."),
    comment: z
      .boolean()
      .default(true)
      .describe("Whether the bot explains its picks in one comment on the pull request."),
    exclude: z.array(authorName).default([]).describe("People and teams whom the bot never asks."),
    bots: z
      .array(account)
      .default([])
      .describe("Automated accounts that GitHub takes for users. The bot recognises apps by itself."),
    agents: z
      .array(account)
      .default([])
      .describe("Your own coding agents. Whoever prompted an agent counts as its pull request's author."),
    allowReadOnly: z.boolean().default(false).describe("Also ask collaborators who have only read or triage access."),
    skip: skip.prefault({}).describe("Which pull requests get no reviewers, or none yet."),
    urgent: urgent.prefault({}).describe("Which pull requests go first, to whoever is at work soonest."),
    pool: names
      .default([])
      .describe("If given, the bot fills `count` only from these people and teams. Rules can still name others."),
    rules: z
      .array(rule)
      .max(MAX_RULES)
      .default([])
      .describe("Who must review what. A rule applies when all of its conditions hold."),
    inheritRules: z
      .boolean()
      .default(true)
      .describe("Whether the organisation's rules apply as well as the repository's."),
    fallback: names.default([]).describe("People and teams whom the bot asks when it finds nobody else."),
    ignoreFiles: z
      .array(pathPattern)
      .default([])
      .describe("More files for ranking and `minLines` to leave out. `!pattern` makes a file count again."),
    spreadLoad: z
      .number()
      .min(0)
      .max(10)
      .default(1)
      .describe("How strongly the bot evens out requests. 0 always takes the best ranked, and 2 doubles the effect."),
    limits: limits
      .prefault({})
      .describe("The bot does not ask someone for whom this many pull requests in the organisation are waiting."),
    people: z
      .record(name, person)
      .default({})
      .describe("When and how much people review. Each key is a login or a team."),
    absences: z.array(absence).default([]).describe("Who is away, and when. The bot does not ask them on those days."),
    teams: z
      .record(login, z.array(authorName))
      .default({})
      .describe(
        "Teams that do not exist on GitHub, such as `{ dba: [bob, cy] }`. Use the name wherever a team can go.",
      ),
    locations: z
      .record(login, text)
      .default({})
      .describe("Where people work, such as `{ bob: Oslo }`. Ranking takes into account who shares a place."),
    modules: z
      .record(text, z.array(pathPattern))
      .default({})
      .describe("The parts of a monorepo, such as `{ api: [/api/] }`. The bot prefers a module's owners to outsiders."),
    learner: z
      .boolean()
      .default(false)
      .describe("If only one person knows the files, add one more reviewer, who will learn them."),
    requestAgainAfterHours: z
      .union([z.number().min(0), z.literal(false)], { error: "must be a number of hours, such as 4 or 0.5, or false." })
      .default(4)
      .describe(
        "After a review, request the reviewer again this long after the author's last push. `false` switches it off.",
      ),
    remindAfterWorkingDays: z
      .number()
      .positive()
      .optional()
      .describe("Mention a reviewer once, when they have been silent for this many of their working days."),
    replaceAfterWorkingDays: z
      .number()
      .positive()
      .optional()
      .describe("Replace the bot's own pick, when they have been silent for this many of their working days."),
    assign: assign.prefault({}).describe("Whom the bot makes an assignee of the pull request."),
  })
  .meta({ title: "Reviewgraph configuration", description: "The keys of .github/reviewgraph.yml." });

/** What one file says: any key may be missing. */
export type ConfigFile = z.input<typeof configFileSchema>;

/** The config in force, with its defaults, as plain JSON. Logins and team names are in lower case, without "@". */
export type Config = z.output<typeof configFileSchema> & {
  maxReviewers: number;
  /** The names that only the organisation's file gives. */
  inheritedNames?: string[];
  /** What the repository's `.gitattributes` marks as generated or vendored. */
  linguist?: LinguistMarks;
};

export type Rule = Config["rules"][number];
export type PersonSettings = Config["people"][string];

export function withDefaults(file: ConfigFile): Config {
  const config = configFileSchema.parse(file);
  return {
    ...config,
    maxReviewers: config.maxReviewers ?? Math.max(USUAL_CAP, config.count, highestBareCount(config.rules)),
    // An agent that runs under a user's account is no more a reviewer than any other bot.
    bots: [...new Set([...config.bots, ...config.agents])],
  };
}

/** Returns the contents of a file that would give this config. */
export function asFile({ inheritedNames: _names, linguist: _marks, ...keys }: Config): ConfigFile {
  // A rule that only raises the count has an empty list of reviewers, which a file may not give.
  return {
    ...keys,
    rules: keys.rules.map((rule) => (rule.reviewers.length > 0 ? rule : { ...rule, reviewers: undefined })),
  };
}

/** The highest `count` among the rules that name no reviewers, or 0 if there is no such rule. */
export function highestBareCount(rules: readonly Rule[]): number {
  return Math.max(0, ...rules.map(({ reviewers, count }) => (reviewers.length === 0 && count !== "all" ? count : 0)));
}

export const DEFAULT_CONFIG: Config = withDefaults({});
