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
  drafts: z.boolean().default(true).describe("Wait until a draft is marked ready."),
  authors: z.array(authorName).default([]).describe("Skip pull requests by these people, bots or teams."),
  labels: z.array(text).default([]).describe("Wait while any of these labels is set. `*` matches any text."),
  unlessLabels: z.array(text).default([]).describe("If given, wait until one of these labels is set."),
  titleWords: z.array(text).default(["wip"]).describe("Wait while the title has any of these whole words or phrases."),
  baseBranches: z
    .array(withChoices)
    .default([])
    .describe("Skip pull requests into these branches. `*` matches any text, and `!` takes back."),
  paths: z.array(pathPattern).default([]).describe("Skip a pull request while every file that it changes matches."),
});

/** Elsewhere, a key without a value is a key left out. In a rule, that would silently widen the rule. */
const NEVER_BLANK = { not: { type: "null" } } as const;

const rule = z
  .strictObject({
    paths: z.array(pathPattern).min(1).default(["*"]).meta(NEVER_BLANK).describe("A changed file must match."),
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
      .describe("One of these labels must be set. `*` matches any text."),
    baseBranches: z
      .array(withChoices)
      .min(1)
      .optional()
      .meta(NEVER_BLANK)
      .describe("It must go into one of these branches. `*` matches any text, and `!` takes back."),
    minLines: z
      .int()
      .min(0)
      .optional()
      .meta(NEVER_BLANK)
      .describe("At least this many lines must change, in files that people read."),
    reviewers: someNames
      .optional()
      .meta(NEVER_BLANK)
      .describe("The people and teams to choose from. Without it, the rule only raises the top-level `count`."),
    count: headcount
      .optional()
      .meta({ default: 1, description: "How many of them should be reviewing, existing reviewers included." }),
    requestTeams: z
      .boolean()
      .default(false)
      .describe("Request each GitHub team in `reviewers` as a team. `count` then covers only the other names."),
  })
  .refine(({ reviewers, count, requestTeams }) => reviewers || (typeof count === "number" && !requestTeams), {
    path: ["reviewers"],
    error: "is missing. Add it, or give only a number as `count` to ask for more reviewers of any kind.",
  })
  .transform(({ reviewers = [], count = 1, ...rest }) => ({ ...rest, reviewers, count }));

const urgent = z.strictObject({
  labels: z.array(text).default([]).describe("Any of these labels makes a pull request urgent. `*` matches any text."),
});

const limits = z.strictObject({
  default: z.int().min(0).optional().describe("The limit for everyone else."),
  people: z.record(login, z.int().min(0)).default({}).describe("Limits by login."),
});

const person = z.strictObject({
  timezone: timezone.optional().describe("Such as `Europe/Berlin`. Without it, UTC."),
  days: weekdays.optional().describe("Such as `[mon, tue]` or `sun-thu`. Without it, Monday to Friday."),
  hours: hours.optional().describe("Without it, `09:00-17:00` if `timezone` is given, or else all day."),
  share: z
    .number()
    .positive("must be more than 0. To never ask someone, list them under exclude.")
    .max(10, "must be at most 10. Half the usual load is 0.5.")
    .optional()
    .describe("Their part of the usual load: 0.5 is half."),
  learning: z.array(pathPattern).optional().describe("Paths that they want to learn."),
});

const absence = z
  .strictObject({
    who: someNames.describe("The people and teams who are away."),
    from: day.optional().describe("The first day away, in their time zone. Without it, now."),
    until: day.optional().describe("The last day away, in their time zone. Without it, open-ended."),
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
    .describe("Assign the best people of each group, reviewers first."),
});

/** The one declaration of every key. Types, defaults, validation, the JSON Schema and the manual come from it. */
export const configFileSchema = z
  .strictObject({
    mode: z
      .enum(["request", "suggest", "shadow", "off"])
      .default("request")
      .describe("`request` asks for reviews, `suggest` only comments, `shadow` only records, `off` does nothing."),
    count: z
      .int()
      .min(0)
      .max(MAX_REVIEWERS)
      .default(2)
      .describe("People who should be reviewing, existing ones included. With 0, only `rules` pick anyone."),
    maxReviewers: z
      .int()
      .min(1)
      .max(MAX_REVIEWERS)
      .optional()
      .describe(
        `The most reviewers, whatever teams, rules and commands ask for. Without it, ${USUAL_CAP} or a larger \`count\`.`,
      ),
    ranker: z.enum(RANKER_NAMES).default("blend").describe("The method that ranks people."),
    comment: z.boolean().default(true).describe("Explain the picks in one comment on the pull request."),
    exclude: z.array(authorName).default([]).describe("People and teams who are never asked."),
    bots: z.array(account).default([]).describe("Automated accounts that look like users. Apps need no listing."),
    agents: z.array(account).default([]).describe("Coding agents besides the well-known ones."),
    allowReadOnly: z.boolean().default(false).describe("Also ask collaborators who have only read or triage access."),
    skip: skip.prefault({}).describe("Pull requests that get no reviewers, or none yet."),
    urgent: urgent.prefault({}).describe("Pull requests that pass `limits` and go to whoever is at work."),
    pool: names
      .default([])
      .describe("If given, only these people and teams are asked, besides `rules` and `fallback`."),
    rules: z
      .array(rule)
      .max(MAX_RULES)
      .default([])
      .describe("Who must review what. A rule applies when every condition that it gives holds."),
    inheritRules: z.boolean().default(true).describe("Apply the organisation's rules as well as the repository's."),
    fallback: names.default([]).describe("People and teams for the places that nobody else can fill."),
    ignoreFiles: z
      .array(pathPattern)
      .default([])
      .describe("More files that nobody reads, for ranking and `minLines` to leave out. `!pattern` makes one count."),
    spreadLoad: z
      .number()
      .min(0)
      .max(10)
      .default(1)
      .describe("How strongly busy people are passed over. 0 always takes the best ranked; 2 doubles the effect."),
    limits: limits.prefault({}).describe("People with this many open reviews in the organisation are not asked."),
    people: z.record(name, person).default({}).describe("When and how much people review, by login or team."),
    absences: z.array(absence).default([]).describe("People who are away."),
    teams: z
      .record(login, z.array(authorName))
      .default({})
      .describe("Teams besides GitHub's, as members by team name. The name can stand wherever a team can."),
    locations: z.record(login, text).default({}).describe("Places by login. Ranking uses who shares a place."),
    modules: z
      .record(text, z.array(pathPattern))
      .default({})
      .describe("Path patterns by module name. The longest matching pattern wins, and CODEOWNERS covers the rest."),
    learner: z.boolean().default(false).describe("Add one more person where only one knows the files."),
    requestAgainAfterHours: z
      .union([z.number().min(0), z.literal(false)], { error: "must be a number of hours, such as 4 or 0.5, or false." })
      .default(4)
      .describe("Request a reviewer again this long after the author has answered their review. `false` never does."),
    remindAfterWorkingDays: z
      .number()
      .positive()
      .optional()
      .describe("Mention a reviewer, once, who stays silent for this many of their working days."),
    replaceAfterWorkingDays: z
      .number()
      .positive()
      .optional()
      .describe("Replace a picked reviewer, once, who stays silent for this many of their working days."),
    assign: assign.prefault({}).describe("Who becomes an assignee of the pull request."),
  })
  .meta({ title: "Reviewgraph configuration", description: "The keys of .github/reviewgraph.yml." });

/** What one file says: any key may be missing. */
export type ConfigFile = z.input<typeof configFileSchema>;

/** Plain JSON. Logins and team names are lower case, without "@". */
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

/** A config as a file that would give it. */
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
