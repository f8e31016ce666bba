// Who knows a pull request's files, and what one more reviewer would add to that.
import { BULK_FILE_COUNT } from "../../history/clean.js";
import { directoryOf, pathAndDirectories } from "../../history/paths.js";
import { YEAR } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { Changes } from "../../ranking/changes.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Query } from "../../ranking/ranker.js";

/** Of more files than this, an even sample stands for the rest. */
const MOST_FILES = 100;
const MOST_CHANGES = 100;
/** The gain, on top, of knowing any file that no reviewer knows. */
const FIRST_TO_KNOW = 0.3;

/** How many of the past year's changes to a path each person wrote or reviewed. */
export type Knowers = ReadonlyMap<Login, number>;

/** A changed file that someone who can be asked knows, or knows the directory of. */
export interface KnownFile {
  path: string;
  /** The file itself, or the nearest directory that someone knows. */
  knownAs: string;
  knowers: Knowers;
  /** The most changes of anyone who can be asked. */
  most: number;
}

export class FileKnowledge {
  readonly files: readonly string[];
  private readonly knowers = new Map<string, Knowers>();

  constructor(
    private readonly index: HistoryIndex,
    private readonly query: Query,
  ) {
    const step = Math.ceil(query.pull.files.length / MOST_FILES);
    this.files = query.pull.files.toSorted().filter((_, position) => position % step === 0);
  }

  knowersOf(path: string): Knowers {
    if (!this.knowers.has(path)) this.knowers.set(path, this.count(path));
    return this.knowers.get(path)!;
  }

  knownTo(canReview: (login: Login) => boolean): KnownFile[] {
    return this.files.flatMap((path) => {
      for (const knownAs of pathAndDirectories(path)) {
        const knowers = this.knowersOf(knownAs);
        let most = 0;
        for (const [login, changes] of knowers) if (changes > most && canReview(login)) most = changes;
        if (most > 0) return { path, knownAs, knowers, most };
      }
      return [];
    });
  }

  private count(path: string): Knowers {
    const { pull, at } = this.query;
    const knowers = new Map<Login, number>();
    const add = (login: Login): unknown => knowers.set(login, (knowers.get(login) ?? 0) + 1);
    for (const change of this.index.view(Changes).byPath.get(path)?.latest(at, MOST_CHANGES, pull, YEAR) ?? []) {
      const { author, reviews, files } = change.pull;
      // A reformatting teaches nobody.
      if (files.length > BULK_FILE_COUNT) continue;
      add(author);
      reviews.forEach(({ by }, position) => {
        if (reviews.findIndex((review) => review.by === by) === position) add(by);
      });
    }
    return knowers;
  }
}

/**
 * How far each person raises what the reviewers know, as a mean over the files. Knowing a file at all is worth half,
 * and the other half goes by their changes to it against the best person's. Until a reviewer knows one of the files
 * themselves, those known only by their directory are left out.
 */
export function knowledgeGains(
  files: readonly KnownFile[],
  isReviewing: (login: Login) => boolean,
): Map<Login, number> {
  const direct = files.filter(({ path, knownAs }) => path === knownAs);
  const isFirst = direct.length > 0 && !direct.some(({ knowers }) => [...knowers.keys()].some(isReviewing));
  const counted = isFirst ? direct : files;
  const gains = new Map<Login, number>();
  const firstToKnow = new Set<Login>();
  for (const { knowers, most } of counted) {
    const worth = (changes: number): number => (1 + Math.min(1, changes / most)) / 2;
    let held = 0;
    for (const [login, changes] of knowers) if (isReviewing(login)) held = Math.max(held, worth(changes));
    for (const [login, changes] of knowers) {
      const gain = (worth(changes) - held) / counted.length;
      if (gain > 0) gains.set(login, (gains.get(login) ?? 0) + gain);
      if (held === 0) firstToKnow.add(login);
    }
  }
  for (const login of firstToKnow) gains.set(login, gains.get(login)! + FIRST_TO_KNOW);
  return gains;
}

/** A path to name to a reader: the directory, or the file itself at the root. */
export function areaOf({ knownAs }: KnownFile): string {
  return directoryOf(knownAs) || knownAs;
}
