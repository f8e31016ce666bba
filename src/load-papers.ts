// The one way into src/papers/ for a ranker. A default start never calls for it, and so loads none of that folder.
import { isPaperOnly, type Papers } from "./ranking/papers.js";
import type { RankerName } from "./ranking/ranker.js";

export async function loadPapers(): Promise<Papers> {
  return (await import("./papers/papers.js")).papers;
}

/** Returns undefined, and loads nothing, unless one of these rankers has its code in src/papers/. */
export async function loadPapersFor(...rankers: RankerName[]): Promise<Papers | undefined> {
  return rankers.some(isPaperOnly) ? loadPapers() : undefined;
}
