import { closest, distance } from "fastest-levenshtein";

/** The known word that a mistyped one is nearest to, if it is near. */
export function likelyMeant(written: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const plain = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, "");
  const plainKnown = known.map(plain);
  const nearest = closest(plain(written), plainKnown);
  const edits = distance(plain(written), nearest);
  const isNear = edits <= Math.max(2, nearest.length / 3) && edits < written.length;
  return isNear ? known[plainKnown.indexOf(nearest)] : undefined;
}
