import { z } from "zod";
import { asAppLogin, nameKey } from "../../history/people.js";
import { expandChoices, MAX_CHOICES } from "../patterns/choices.js";
import { hasCharacterRange } from "../patterns/wildcard.js";

export const MAX_TEXT_LENGTH: number = 255;
export const MAX_REVIEWERS: number = 100;
export const MAX_RULES: number = 500;

const LOGIN = /^\s*@?[\w-]+(\[[bB][oO][tT]\])?\s*$/;
const ACCOUNT = /^\s*@?([aA][pP][pP]\/)?[\w-]+(\[[bB][oO][tT]\])?\s*$/;
const LOGIN_OR_TEAM = /^\s*@?([\w-]+(\[[bB][oO][tT]\])?|[\w-]*\/[\w.-]+)\s*$/;

export const text = z
  .string()
  .trim()
  .min(1, { error: "is empty. Fill it in or remove it.", abort: true })
  .max(MAX_TEXT_LENGTH, { error: `is longer than ${MAX_TEXT_LENGTH} characters. Shorten it.`, abort: true })
  .refine((written) => !written.includes("\uFFFD"), {
    error: "has a character that is not UTF-8. Save the file as UTF-8.",
    abort: true,
  })
  .refine((written) => !/^[“„‘].*[”“’]$/.test(written), {
    error: 'is in curly quotes, which YAML takes as part of the text. Use straight ones: ".',
    abort: true,
  });

/** An input method for Chinese or Japanese can leave full-width letters in a name. */
const plainLetters = text.normalize("NFKC");

export const login = plainLetters
  .regex(LOGIN, { error: ({ input }) => nameFault(String(input), "a login") })
  .overwrite(nameKey);

/** A login, `org/team`, or a team that the config defines. */
export const name = plainLetters
  .regex(LOGIN_OR_TEAM, { error: ({ input }) => nameFault(String(input), "a login or a team (org/team)") })
  .overwrite(nameKey);

/** An author's name, which may be an app's. Here `app/dependabot` is an app, and not a team. */
export const authorName = name.overwrite(asAppLogin);

/** One account, which may be an app. */
export const account = plainLetters
  .regex(ACCOUNT, { error: ({ input }) => nameFault(String(input), "a login") })
  .overwrite((written) => asAppLogin(nameKey(written)));

/** Text in which `{a,b}` stands for each choice. */
export const withChoices = text.refine((pattern) => expandChoices(pattern).length <= MAX_CHOICES, {
  error: `has a pattern with more than ${MAX_CHOICES} choices in { }. Use * for some of them.`,
  abort: true,
});

export const pathPattern = withChoices
  .refine(
    (pattern) => !hasCharacterRange(pattern),
    "uses [ ], which patterns lack. Write choices as {a,b}, or \\[ and \\] for the brackets themselves.",
  )
  // In double quotes, YAML has already made a tab of the \t in "src\test".
  .refine((pattern) => !/\\([\w.*]|$)|\p{Cc}/u.test(pattern), "has a backslash. Separate folders with /.")
  .refine(
    (pattern) => !expandChoices(pattern).some((choice) => /^!?\.?\/*$|(^!?|\/)\.\.(\/|$)/.test(choice)),
    'can match no file. Write it from the repository\'s root, or "*" for every file.',
  )
  .overwrite((pattern) => pattern.replace(/^(!?)\.\//, "$1/"));

export const day = z.iso.date({
  error: ({ input }) => `is ${JSON.stringify(input)}, which is not a date. Write it as YYYY-MM-DD, such as 2030-01-31.`,
});

export const headcount = z.union([z.int().min(1).max(MAX_REVIEWERS), z.literal("all")], {
  error: `must be a whole number from 1 to ${MAX_REVIEWERS}, or all.`,
});

function nameFault(written: string, wanted: string): string {
  const parts = written.split(/[\s,;]+/).filter(Boolean);
  const fault = `has "${written}", which is not ${wanted}.`;
  if (!parts.length || !parts.every((part) => LOGIN_OR_TEAM.test(part)) || parts[0] === written) {
    return `${fault} Write the name as it stands in its GitHub address.`;
  }
  if (parts.length === 1) return `${fault} Remove the stray punctuation: ${parts[0]}.`;
  return `${fault} If these are several names, list them separately: [${parts.map(nameKey).join(", ")}].`;
}
