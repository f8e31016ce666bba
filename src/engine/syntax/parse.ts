// This folder reads the bot's commands from comments. `plain-lines.ts` finds the lines that can hold one, and `days.ts`
// reads the dates after `away`.
//
// This file turns a line into a `Command`. If words could be taken in two ways, it reports a mistake and does not
// guess.

import { isDeepStrictEqual } from "node:util";
import { distance } from "fastest-levenshtein";
import type { CommentEvent } from "../../github/webhook-events.js";
import { isApp, nameKey } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { type DateMistake, type DaysAnywhere, parseDays, parseDaysAnywhere } from "./days.js";
import { plainLines } from "./plain-lines.js";

export type Mistake = DateMistake | "unknown" | "person" | "reroll" | "request-person" | "back" | "decline";

export interface Selection {
  count?: number;
  team?: string;
}

/** A parsed command. It holds only names, numbers and times, so no other text is stored. Logins are in lower case. */
export type Command =
  | ({ kind: "suggest" } & Selection)
  | ({ kind: "request" } & Selection)
  /** `people` may hold stray words that look like logins, so nothing is changed unless each is a reviewer. */
  | { kind: "reroll"; people: string[] }
  | { kind: "decline" }
  | { kind: "why"; login: string }
  /** Without `login`, `away` and `back` are about the commenter. */
  | ({ kind: "away"; login?: string } & DaysAnywhere)
  | { kind: "back"; login?: string }
  | { kind: "help"; mistake?: Mistake };

/** The name that the bot tells people to type. */
export const COMMAND: string = "/reviewgraph";
/** The name that the bot gives for the ranked table. Every command works under either name. */
export const TABLE_COMMAND: string = "/suggest-reviewers";

/**
 * How many typos each name may have. The short name allows fewer, since other bots have commands such as `/review-app`.
 */
const TYPOS_FORGIVEN: ReadonlyMap<string, number> = new Map([
  [COMMAND, 2],
  [TABLE_COMMAND, 3],
]);
const MAX_LINE_LENGTH = 500;
const MAX_COUNT = 100;
const LOGIN = /^@?[\w-]{1,60}(\[bot\])?$/;
const TEAM = /^@?(?:[\w-]{0,60}\/|(?<=@))[\w.-]{1,100}$/;
const COURTESY =
  /(?<![^\s,])(please|pls|plz|thanks|thank you|thx|sorry)(?![^\s,.!?])|\p{Extended_Pictographic}|\uFE0F/gu;
/** Where the arguments end and a remark begins, as in "reroll bob - cy can stay". */
const REMARK = /\s-+(\s|$)|[–—(;:!?#]|\s\/\/|\.+(\s|$)|\s(because|since|as)\s/;

/**
 * Returns the command on the first line of plain text that starts with its name, or with a near miss of it. It returns
 * undefined if there is no such line.
 */
export function parseCommand(text: string, now: Time, commenter: Login = "me"): Command | undefined {
  // Most comments hold no command, and need not be rendered.
  if (!text.split(/[\r\n]/).some(startsLikeCommand)) return undefined;
  const line = plainLines(text.replace(/^\uFEFF/, "")).find(startsLikeCommand);
  if (line === undefined) return undefined;
  const [, name, rest = ""] = /^(\/[\w-]*)(.*)/s.exec(line.trim().slice(0, MAX_LINE_LENGTH).toLowerCase())!;
  if (name !== COMMAND && name !== TABLE_COMMAND) return help("unknown");
  const command = parseArguments(rest.replace(COURTESY, "").replace(/[-\s,.!?]+$/, ""), now, nameKey(commenter));
  // The rest of a line that was cut could have changed its meaning, unless it is a remark.
  return line.trim().length > MAX_LINE_LENGTH && !REMARK.test(rest) ? help("unknown") : command;
}

function startsLikeCommand(line: string): boolean {
  if (!/^\s*\//.test(line)) return false;
  const [first = "", second] = wordsOf(line.trim().slice(0, MAX_LINE_LENGTH).toLowerCase());
  return [first, `${first}-${second}`].some((word) =>
    [...TYPOS_FORGIVEN].some(([name, typos]) => distance(word, name) <= typos),
  );
}

function parseArguments(text: string, now: Time, commenter: string): Command {
  const end = REMARK.exec(text)?.index ?? text.length;
  const words = wordsOf(text.slice(0, end));
  const remark = text.slice(end);
  const [verb, ...rest] = words;
  const loginOf = (word: string): string => (/^(@?me|myself)$/.test(word) ? commenter : nameKey(word));
  const colleague = (word: string): { login?: string } => (loginOf(word) === commenter ? {} : { login: loginOf(word) });
  switch (verb) {
    case "request":
      return rest.length === 0 && /[\d@/]/.test(remark) ? help("unknown") : parseSelection("request", rest);
    case "reroll": {
      const people = rest.filter((word) => word !== "and" && word !== "&");
      // "reroll - not cy" must not replace everyone.
      if (people.length === 0 ? remark !== "" : !people.every((word) => LOGIN.test(word))) return help("reroll");
      if (/^(@?me|myself)$/.test(people.join())) return { kind: "decline" };
      return { kind: "reroll", people: people.map(loginOf) };
    }
    case "decline":
      // A reason may follow, but "decline bob" is about someone else.
      return rest[0]?.startsWith("@") || (rest.length === 1 && !/^(me|this|it|review)$/.test(rest[0]!))
        ? help("decline")
        : { kind: "decline" };
    case "why": {
      const [login = "", ...extra] = rest[0] === "not" ? rest.slice(1) : rest;
      return LOGIN.test(login) && extra.length === 0 ? { kind: "why", login: loginOf(login) } : help("person");
    }
    case "away": {
      // Dashes, dots and colons are part of dates.
      const [first = "", ...others] = wordsOf(text.replace(/^[\s,]*away:?/, ""));
      const days = parseDaysAnywhere([first, ...others].filter(Boolean), now);
      if (typeof days === "object") return { kind: "away", ...days };
      const isLogin =
        LOGIN.test(first) && !/^(\d+|-+|from|until|till?|to|through|thru|on|in|for|next|this)$/.test(first);
      const theirDays =
        days === "date" && isLogin && parseDays([first], now) === "date" ? parseDaysAnywhere(others, now) : days;
      return typeof theirDays === "object" ? { kind: "away", ...colleague(first), ...theirDays } : help(theirDays);
    }
    case "back": {
      const [login = "me", ...extra] = rest.filter((word) => !/^(now|today|again)$/.test(word));
      // "back on monday" is not back yet.
      const namesDay = [login, remark.replace(REMARK, "")].some(
        (part) => part !== "" && parseDays(wordsOf(part), now) !== "date",
      );
      return LOGIN.test(login) && extra.length === 0 && !namesDay
        ? { kind: "back", ...colleague(login) }
        : help("back");
    }
    case "help":
      return { kind: "help" };
    default:
      return words.length === 0 && remark !== "" ? help("unknown") : parseSelection("suggest", words);
  }
}

function parseSelection(kind: "suggest" | "request", words: string[]): Command {
  const counts = words.filter((word) => /^[1-9]\d*$/.test(word));
  const teams = words.filter((word) => TEAM.test(word));
  if (counts.length > 1 || teams.length > 1 || counts.length + teams.length < words.length) {
    const namesPeople = kind === "request" && words.every((word) => LOGIN.test(word) && !/^\d+$/.test(word));
    return help(namesPeople ? "request-person" : "unknown");
  }
  return {
    kind,
    count: counts[0] === undefined ? undefined : Math.min(Number(counts[0]), MAX_COUNT),
    team: teams[0] && nameKey(teams[0]),
  };
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function help(mistake: Mistake): Command {
  return { kind: "help", mistake };
}

/**
 * Returns the command in a comment. It is undefined for an app's comment, and for an edit that leaves the command as it
 * was.
 */
export function commandIn({ person, at, text, textBeforeEdit }: CommentEvent): Command | undefined {
  if (isApp(person.login)) return undefined;
  const command = parseCommand(text, at, person.login);
  const before = textBeforeEdit === undefined ? undefined : parseCommand(textBeforeEdit, at, person.login);
  return isDeepStrictEqual(before, command) ? undefined : command;
}
