// Reads which files a repository's root `.gitattributes` marks as generated or vendored, as git and Linguist read it.
import { MAX_CHOICES } from "./choices.js";
import { parseExactPattern } from "./path-pattern.js";
import { PatternList } from "./pattern-list.js";

/** A pattern, and what its line makes of an attribute: true if set, false if unset, and null if unspecified again. */
export type Mark = [pattern: string, value: boolean | null];

/** The lines about `linguist-generated` and `linguist-vendored`, in the file's order. It is plain JSON. */
export interface LinguistMarks {
  generated: Mark[];
  vendored: Mark[];
}

/** Longer lines are ignored, as git ignores them. */
const MAX_LINE_LENGTH = 2_048;
/** The most lines that are read for each attribute. Later ones are ignored. */
const MAX_MARKS = 20_000;
/** A pattern, which is quoted if it has spaces, and then its attributes. */
const LINE = /^(?:"((?:[^"\\]|\\.)*)"|([^\s#]\S*))\s+(.*)$/;
const CHARACTER_CLASS = /(?<!\\)\[(\[:space:\]|[^\]]+)\]/;
const MACRO = "[attr]";

/** Returns undefined if no line is about either attribute. */
export function parseGitAttributes(text: string): LinguistMarks | undefined {
  const lines = text.split(/[\r\n]+/).flatMap((line) => {
    const [, quoted, bare, attributes] = (line.length < MAX_LINE_LENGTH && LINE.exec(line.trim())) || [];
    const pattern = bare ?? quoted?.replace(/\\(["\\])/g, "$1");
    return pattern ? [{ pattern, attributes: attributes!.split(/\s+/) }] : [];
  });
  // A line such as `[attr]built linguist-generated -diff` gives a name to several attributes.
  const macros = new Map<string, string[]>();
  for (const { pattern, attributes } of lines) {
    if (pattern.startsWith(MACRO)) macros.set(pattern.slice(MACRO.length), attributes.filter(isLinguists).slice(-4));
  }
  const marks: LinguistMarks = { generated: [], vendored: [] };
  for (const { pattern, attributes } of lines) {
    // Unlike in .gitignore, `!pattern` is not allowed, and `dir/` matches no file.
    if (pattern.startsWith(MACRO) || pattern.startsWith("!") || pattern.endsWith("/")) continue;
    const words = attributes.flatMap((word) => macros.get(word) ?? word);
    for (const kind of ["generated", "vendored"] as const) {
      const word = words.findLast((each) => nameOf(each) === `linguist-${kind}`);
      if (word === undefined || marks[kind].length >= MAX_MARKS) continue;
      const value = word.startsWith("!") ? null : !word.startsWith("-") && !word.endsWith("=false");
      for (const plain of expandClasses(pattern)) marks[kind].push([plain, value]);
    }
  }
  return marks.generated.length + marks.vendored.length > 0 ? marks : undefined;
}

/** Returns a function that gives an attribute's value for a path, or undefined. The last line that matches decides. */
export function attributeReader(marks: readonly Mark[]): (path: string) => boolean | undefined {
  const patterns = marks.map(([pattern]) => pattern);
  const list = new PatternList(patterns, parseExactPattern);
  return (path) => marks[list.lastMatch(path)]?.[1] ?? undefined;
}

function nameOf(word: string): string {
  return word.replace(/^[-!]|=.*/g, "");
}

function isLinguists(word: string): boolean {
  return /^linguist-(generated|vendored)$/.test(nameOf(word));
}

/**
 * Expands character classes: `*.pb.[ch]` gives `*.pb.c` and `*.pb.h`. It returns no pattern for a negated class or for
 * too many choices, so those files still count.
 */
function expandClasses(pattern: string): string[] {
  let starts = [""];
  // Splitting at a group puts the classes at the odd positions.
  for (const [position, part] of pattern.split(CHARACTER_CLASS).entries()) {
    const choices = position % 2 === 0 ? [part] : charactersIn(part).map((character) => `\\${character}`);
    if (starts.length * choices.length > MAX_CHOICES) return [];
    starts = starts.flatMap((start) => choices.map((choice) => start + choice));
  }
  return starts;
}

function charactersIn(characterClass: string): string[] {
  if (characterClass === "[:space:]") return [" "];
  if (/^[!^[]/.test(characterClass)) return [];
  const range = (_: string, first: string, last: string): string => {
    const length = last.charCodeAt(0) - first.charCodeAt(0) + 1;
    return Array.from({ length }, (_, step) => String.fromCharCode(first.charCodeAt(0) + step)).join("");
  };
  return [...characterClass.replace(/(\w)-(\w)/g, range)];
}
