import { distance } from "fastest-levenshtein";
import { nameKey } from "../../history/people.js";
import type { Time } from "../../history/time.js";
import { parseLastDay } from "./last-day.js";

export type Mistake = "unknown" | "date" | "past-date" | "range" | "person";

export interface Selection {
  count?: number;
  team?: string;
}

/** Holds only names, numbers and times: nothing else that was written is stored. */
export type Command =
  | ({ kind: "suggest" } & Selection)
  | ({ kind: "request" } & Selection)
  | { kind: "reroll"; people: string[] }
  | { kind: "why"; login: string }
  | { kind: "away"; lastDay?: Time }
  | { kind: "back" }
  | { kind: "help"; mistake?: Mistake };

export const COMMAND: string = "/suggest-reviewers";

const TYPOS_FORGIVEN = 3;
const MAX_LINE_LENGTH = 500;
const MAX_COUNT = 100;
const LOGIN = /^@?[\w-]{1,60}(\[bot\])?$/;
const TEAM = /^@?(?:[\w-]{0,60}\/|(?<=@))[\w.-]{1,100}$/;
const UNTIL = /^(until|till?|to|through|thru|[-–—])$/;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;

/** The first line that starts with the command, or with a near miss of it. Quotations and code do not count. */
export function parseCommand(text: string, now: Time): Command | undefined {
  let fence: string | undefined;
  for (const line of text.split("\n")) {
    const marks = FENCE.exec(line)?.[1];
    if (marks && !fence) fence = marks;
    else if (fence && marks?.startsWith(fence)) fence = undefined;
    else if (!fence && /^\uFEFF? {0,3}\//.test(line)) {
      const words = line
        .slice(0, MAX_LINE_LENGTH)
        .trim()
        .replace(/[.!?]+$/, "")
        .toLowerCase()
        .split(/[\s,]+/);
      if (words[0] === COMMAND) return parseWords(words.slice(1).filter(Boolean), now);
      const nearMisses = [words[0]!, `${words[0]}-${words[1]}`];
      if (nearMisses.some((word) => distance(word, COMMAND) <= TYPOS_FORGIVEN))
        return { kind: "help", mistake: "unknown" };
    }
  }
  return undefined;
}

function parseWords(words: string[], now: Time): Command {
  const [verb, ...rest] = words;
  switch (verb) {
    case "request":
      return parseSelection("request", rest);
    case "reroll":
      return rest.every((word) => LOGIN.test(word)) ? { kind: "reroll", people: rest.map(nameKey) } : help("person");
    case "why": {
      const [login = "", ...extra] = rest.length > 1 && rest[0] === "not" ? rest.slice(1) : rest;
      return LOGIN.test(login) && extra.length === 0 ? { kind: "why", login: nameKey(login) } : help("person");
    }
    case "away": {
      if (rest.length === 0) return { kind: "away" };
      const endsRange = (word: string, position: number): boolean =>
        position > 0 && UNTIL.test(word) && parseLastDay(rest.slice(position + 1), now) !== "date";
      if (rest.some(endsRange)) return help("range");
      const lastDay = parseLastDay(rest.slice(UNTIL.test(rest[0]!) ? 1 : 0), now);
      return typeof lastDay === "number" ? { kind: "away", lastDay } : help(lastDay);
    }
    case "back":
    case "help":
      return { kind: verb };
    default:
      return parseSelection("suggest", words);
  }
}

function parseSelection(kind: "suggest" | "request", words: string[]): Command {
  const counts = words.filter((word) => /^[1-9]\d*$/.test(word));
  const teams = words.filter((word) => TEAM.test(word));
  if (counts.length > 1 || teams.length > 1 || counts.length + teams.length < words.length) return help("unknown");
  return {
    kind,
    count: counts[0] === undefined ? undefined : Math.min(Number(counts[0]), MAX_COUNT),
    team: teams[0] && nameKey(teams[0]),
  };
}

function help(mistake: Mistake): Command {
  return { kind: "help", mistake };
}
