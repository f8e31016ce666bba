// Who knows one pull request's files, and what one more reviewer would add to that.
import { directoryOf, pathAndDirectories } from "../../history/paths.js";
import { YEAR } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import { Changes } from "../../ranking/changes.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Query } from "../../ranking/ranker.js";
import type { Config } from "../config/schema.js";
import { asRanked } from "../query.js";
import { type Knowers, knowersFrom } from "./file-knowledge.js";

/** The constants of `coverage`. docs/methods/load.md says how they were settled. */
export const COVERAGE: Record<"knowingAtAll" | "directoryWeight", number> = {
  /** Knowing a file at all is worth this much. The rest goes by a person's changes to it, against the best person's. */
  knowingAtAll: 0.95,
  /** A file that is known only by its directory, such as a new one, counts as this part of a file. */
  directoryWeight: 0.25,
};
/** These limits keep a decision quick: it reads an even sample of this many files, and each one's latest changes. */
const MOST_FILES = 100;
const MOST_CHANGES = 100;

/** A changed file that one of the people in question knows, or knows the directory of. */
export interface KnownFile {
  path: string;
  /** The file itself, or its directory. */
  knownAs: string;
  knowers: Knowers;
  /** The most changes that any of the people in question has. */
  most: number;
}

export class ChangedFiles {
  /** The files that count, under their present names. */
  readonly paths: readonly string[];
  /** Whether there were too many, so that `paths` holds only some. */
  readonly isSample: boolean;
  private readonly formerPaths = new Map<string, string[]>();
  private readonly knowers = new Map<string, Knowers>();

  /** `pull` has the files as GitHub lists them. The query's copy lacks the ignored ones, and adds former names. */
  constructor(
    private readonly index: HistoryIndex,
    private readonly query: Query,
    config: Config,
    pull: PullRequest,
  ) {
    const present = new Set(pull.files);
    const counted = query.pull.files.filter((path) => present.has(path)).sort();
    const step = Math.ceil(counted.length / MOST_FILES);
    this.paths = counted.filter((_, position) => position % step === 0);
    this.isSample = step > 1;
    for (const path of counted.length < query.pull.files.length ? this.paths : []) {
      this.formerPaths.set(path, asRanked(index, config, { ...pull, files: [path] }, query.at).files.slice(1));
    }
  }

  /** Returns who knows a changed file, under any of its names, or a directory. */
  knowersOf(path: string): Knowers {
    if (!this.knowers.has(path)) {
      const { pull, at } = this.query;
      const changes = new Set<PullRequest>();
      for (const name of [path, ...(this.formerPaths.get(path) ?? [])]) {
        const latest = this.index.view(Changes).byPath.get(name)?.latest(at, MOST_CHANGES, pull, YEAR) ?? [];
        for (const change of latest) changes.add(change.pull);
      }
      this.knowers.set(path, knowersFrom(changes));
    }
    return this.knowers.get(path)!;
  }

  /**
   * Returns the files that someone who passes the test knows. Failing that, a file goes by the nearest directory that
   * anybody knows, and no further: knowing `services/search/` says nothing about `services/billing/`.
   */
  knownTo(isInQuestion: (login: Login) => boolean): KnownFile[] {
    return this.paths.flatMap((path) => {
      for (const knownAs of pathAndDirectories(path)) {
        const knowers = this.knowersOf(knownAs);
        let most = 0;
        for (const [login, changes] of knowers) if (changes > most && isInQuestion(login)) most = changes;
        if (most > 0) return { path, knownAs, knowers, most };
        if (knownAs !== path && knowers.size > 0) break;
      }
      return [];
    });
  }

  /** Returns how far each of `people` raises the reviewers' best knowledge of a file, as a mean over the files. */
  coverageGains(people: ReadonlySet<Login>, isReviewing: (login: Login) => boolean): Map<Login, number> {
    const files = this.knownTo((login) => people.has(login));
    const weightOf = ({ path, knownAs }: KnownFile): number => (path === knownAs ? 1 : COVERAGE.directoryWeight);
    const totalWeight = files.reduce((sum, file) => sum + weightOf(file), 0);
    const gains = new Map<Login, number>();
    for (const file of files) {
      const worth = (changes: number): number =>
        COVERAGE.knowingAtAll + ((1 - COVERAGE.knowingAtAll) * changes) / file.most;
      const knowers = [...file.knowers].filter(([login]) => people.has(login));
      let held = 0;
      for (const [login, changes] of knowers) if (isReviewing(login)) held = Math.max(held, worth(changes));
      for (const [login, changes] of knowers) {
        const gain = (weightOf(file) * (worth(changes) - held)) / totalWeight;
        if (gain > 0) gains.set(login, (gains.get(login) ?? 0) + gain);
      }
    }
    return gains;
  }
}

/** Returns a path to name to a reader: the directory, or the file itself at the root. */
export function areaOf({ knownAs }: KnownFile): string {
  return directoryOf(knownAs) || knownAs;
}
