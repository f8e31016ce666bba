import { peopleIn } from "../../../history/people.js";
import type { Login, PullRequest } from "../../../history/types.js";
import { type Baseline, credit, heaviestFirst, scoreByPlace } from "./baseline.js";
import { type Components, PATH_COMPARISONS } from "./path-comparisons.js";

/** Every pair of paths is compared, so a wider pull request is represented by an even sample of its files. */
const MAX_COMPARED_FILES = 50;

interface Path {
  components: Components;
  /** The files that `likeness` was last measured against. */
  against?: readonly Components[];
  /** By comparison, summed over those files. Missing where they share nothing. */
  likeness?: number[];
}

/**
 * RevFinder (Thongtanunam and others, 2015). Each of four path comparisons credits the reviewers of past pull requests
 * with their likeness to this one, and the four rankings merge by Borda count.
 */
export function createRevFinder(): Baseline {
  const catalogue = new Catalogue();
  return (pull, past) => {
    const stride = Math.ceil(pull.files.length / MAX_COMPARED_FILES);
    const sample = pull.files.toSorted().filter((_, position) => position % stride === 0);
    const own = sample.map((path) => catalogue.path(path).components);
    const credits = new Map<Login, number[]>();
    for (const earlier of past) {
      const { paths, reviewers } = catalogue.describe(earlier);
      for (const path of paths) {
        const likeness = likenessOf(path, own);
        if (!likeness) continue;
        for (const login of reviewers) {
          if (!credits.has(login)) credits.set(login, noLikeness());
          addTo(credits.get(login)!, likeness, 1 / paths.length);
        }
      }
    }
    credits.delete(pull.author);
    return scoreByPlace(heaviestFirst(bordaCount(credits)));
  };
}

/** Splits each path, and reads each version of a pull request, only once. */
class Catalogue {
  private readonly componentIds = new Map<string, number>();
  private readonly paths = new Map<string, Path>();
  private readonly pulls = new WeakMap<PullRequest, { paths: Path[]; reviewers: Login[] }>();

  path(text: string): Path {
    if (!this.paths.has(text)) this.paths.set(text, { components: text.split("/").map((name) => this.idOf(name)) });
    return this.paths.get(text)!;
  }

  describe(pull: PullRequest): { paths: Path[]; reviewers: Login[] } {
    if (!this.pulls.has(pull)) {
      const paths = [...pull.files, ...pull.laterFiles].map((text) => this.path(text));
      this.pulls.set(pull, { paths, reviewers: [...peopleIn(pull.reviews)] });
    }
    return this.pulls.get(pull)!;
  }

  private idOf(component: string): number {
    if (!this.componentIds.has(component)) this.componentIds.set(component, this.componentIds.size);
    return this.componentIds.get(component)!;
  }
}

function likenessOf(path: Path, own: readonly Components[]): number[] | undefined {
  if (path.against === own) return path.likeness;
  path.against = own;
  path.likeness = undefined;
  for (const components of own) {
    if (!components.some((component) => path.components.includes(component))) continue;
    path.likeness ??= noLikeness();
    const shared = PATH_COMPARISONS.map((compare) => compare(components, path.components));
    addTo(path.likeness, shared, 1 / Math.max(components.length, path.components.length));
  }
  return path.likeness;
}

function noLikeness(): number[] {
  return PATH_COMPARISONS.map(() => 0);
}

function addTo(sums: number[], values: readonly number[], factor: number): void {
  for (let position = 0; position < sums.length; position++) sums[position]! += factor * values[position]!;
}

/** In each comparison a person with any credit gets a point for everyone credited who is no higher, self included. */
function bordaCount(credits: Map<Login, number[]>): Map<Login, number> {
  const points = new Map<Login, number>();
  for (const comparison of PATH_COMPARISONS.keys()) {
    const credited = [...credits].filter(([, sums]) => sums[comparison]! > 0);
    const ascending = Float64Array.from(credited, ([, sums]) => sums[comparison]!).sort();
    const pointsByCredit = new Map(Array.from(ascending, (sum, place) => [sum, place + 1]));
    for (const [login, sums] of credited) credit(points, login, pointsByCredit.get(sums[comparison]!)!);
  }
  return points;
}
