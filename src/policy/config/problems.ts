import { closest, distance } from "fastest-levenshtein";

/** Reading stops after this many problems. Nobody reads more, and a crafted file can hold a hundred thousand. */
export const MAX_PROBLEMS: number = 100;

export interface LineProblem {
  line: number;
  /** Names the cause and the likely fix. It quotes what the user wrote. */
  message: string;
}

export function byLine(first: LineProblem, second: LineProblem): number {
  return first.line - second.line;
}

/**
 * Returns the known word that is nearest to a mistyped one, or undefined if none is near. By default, up to a third of
 * the letters may differ.
 */
export function likelyMeant(written: string, known: readonly string[], mostEdits?: number): string | undefined {
  if (known.length === 0) return undefined;
  const plain = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, "");
  const plainKnown = known.map(plain);
  const nearest = closest(plain(written), plainKnown);
  const edits = distance(plain(written), nearest);
  const isNear = edits <= (mostEdits ?? Math.max(2, nearest.length / 3)) && edits < written.length;
  return isNear ? known[plainKnown.indexOf(nearest)] : undefined;
}
