const MOST_CHARACTERS = 200;
const MOST_WORDS = 16;

/** Distinct and in lower case. The area that opens a title, as in "net: ..." or "[net] ...", is a word of its own. */
export function titleWords(title: string = ""): string[] {
  const text = title.slice(0, MOST_CHARACTERS).toLowerCase();
  const area = /^\[[^\]]+\]|^[^\s:]+:/.exec(text) ?? [];
  return [...new Set([...area, ...(text.match(/[\p{L}\p{N}_]{2,}/gu) ?? [])])].slice(0, MOST_WORDS);
}
