import { directoryOf, pathAndDirectories } from "../history/paths.js";
import { GHOST } from "../history/people.js";
import { YEAR } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import { Changes, type IndexedPull, WHOLE_REPOSITORY } from "./changes.js";
import type { Evidence } from "./evidence-types.js";
import type { HistoryIndex } from "./history-index.js";
import type { Query } from "./ranker.js";

const MAX_FACTS = 3;
const MAX_EXAMPLES = 3;
/** Facts speak of the last so many changes. Round numbers, so that no span is picked to flatter. */
const RECENT_SPANS = [10, 30];
const FALLBACK_SPANS = [100, 1000, 5000];
/** Imaginary misses added to every record, so that "1 of 1" ranks below "6 of 9". */
const DOUBT = 5;
const AUTHOR_RELEVANCE = 0.5;
const REPOSITORY_RELEVANCE = 0.15;
const MAX_OWNER_LOOKUPS = 300;

interface Role {
  kind: "reviewed-path" | "authored-path" | "commented-path";
  weight: number;
  tookPart(pull: PullRequest, login: Login): boolean;
}

const REVIEWED: Role = {
  kind: "reviewed-path",
  weight: 1,
  tookPart: (pull: PullRequest, login: Login) => pull.reviews.some(({ by }) => by === login),
};
const AUTHORED: Role = {
  kind: "authored-path",
  weight: 0.7,
  tookPart: (pull: PullRequest, login: Login) => pull.author === login,
};
const COMMENTED: Role = {
  kind: "commented-path",
  weight: 0.3,
  tookPart: (pull: PullRequest, login: Login) =>
    pull.comments.some(({ by }) => by === login) || pull.reviewComments.some(({ by }) => by === login),
};

interface Fact {
  evidence: Evidence;
  strength: number;
}

/** The latest changes to a path, newest first. */
interface PathRecord {
  path: string;
  relevance: number;
  changes: IndexedPull[];
}

/**
 * Up to three facts about each person, strongest first, each of a different kind. They reach back one year at most:
 * before that an index may have gaps, and "the last 9 changes" would not be true.
 */
export function gatherEvidence(index: HistoryIndex, query: Query, logins: Iterable<Login>): Map<Login, Evidence[]> {
  const { pull, at, context } = query;
  const view = index.view(Changes);
  const recordOf = (path: string, relevance: number, spans: number[]): PathRecord => ({
    path,
    relevance,
    changes: view.byPath.get(path)?.latest(at, spans.at(-1)!, pull, YEAR) ?? [],
  });
  const records = tellingPaths(view, query).map(({ path, relevance }) => recordOf(path, relevance, RECENT_SPANS));
  records.push(recordOf(WHOLE_REPOSITORY, REPOSITORY_RELEVANCE, RECENT_SPANS));
  // Every deleted account is "ghost", so its pull requests are not one author's.
  const byAuthor = pull.author === GHOST ? undefined : view.byAuthor.get(pull.author);
  const authorChanges = byAuthor?.latest(at, RECENT_SPANS.at(-1)!, pull, YEAR) ?? [];
  const ownedFiles = pull.files
    .slice(0, context.ownersOf ? MAX_OWNER_LOOKUPS : 0)
    .map((path) => ({ path, owners: context.ownersOf!(path) }));

  const evidence = new Map<Login, Evidence[]>();
  for (const login of logins) {
    const facts = [
      ...pathFacts(records, RECENT_SPANS, login),
      ...authorFacts(authorChanges, login),
      ...commitFacts(query, login),
    ];
    const owned = ownedFiles.find(({ owners }) => owners.includes(login));
    if (owned) facts.push({ evidence: { kind: "code-owner", path: owned.path }, strength: 0.3 });
    for (const span of FALLBACK_SPANS) {
      if (facts.length === 0) facts.push(...pathFacts([recordOf(WHOLE_REPOSITORY, 1, [span])], [span], login));
    }
    if (context.maintainers?.has(login)) facts.push({ evidence: { kind: "maintainer" }, strength: 0 });
    if (context.elsewhere?.get(login)?.recentReviews) {
      facts.push({ evidence: { kind: "reviews-in-organisation" }, strength: 0 });
    }
    evidence.set(
      login,
      strongest(facts, MAX_FACTS).map((fact) => fact.evidence),
    );
  }
  return evidence;
}

function pathFacts(records: PathRecord[], spans: number[], login: Login): Fact[] {
  const best = (role: Role): Fact[] => {
    const facts = records.flatMap(({ path, relevance, changes }) =>
      shares(changes, spans, role, login).map((share) => ({
        evidence: { kind: role.kind, path, ...share },
        strength: role.weight * relevance * doubted(share),
      })),
    );
    return strongest(facts, 1);
  };
  const facts = [...best(REVIEWED), ...best(AUTHORED)];
  // Reviewers and authors comment as a matter of course, so it is only worth saying of others.
  return facts.length > 0 ? facts : best(COMMENTED);
}

function authorFacts(authorChanges: IndexedPull[], login: Login): Fact[] {
  const facts = shares(authorChanges, RECENT_SPANS, REVIEWED, login).map(
    (share): Fact => ({ evidence: { kind: "reviewed-author", ...share }, strength: AUTHOR_RELEVANCE * doubted(share) }),
  );
  return strongest(facts, 1);
}

function commitFacts({ pull, at, context }: Query, login: Login): Fact[] {
  const commitsByPath = new Map<string, number>();
  for (const commit of context.pathCommits ?? []) {
    if (commit.by !== login || commit.at >= at) continue;
    for (const path of commit.paths) commitsByPath.set(path, (commitsByPath.get(path) ?? 0) + 1);
  }
  const ownFiles = pull.files.filter((path) => commitsByPath.has(path));
  const directories = pull.files.map(directoryOf);
  const pathCommits = (ownFiles.length > 0 ? ownFiles : directories).flatMap((path): Fact[] => {
    const count = commitsByPath.get(path);
    if (!count) return [];
    return [{ evidence: { kind: "committed-path", path, count }, strength: 0.2 * doubted({ count, outOf: count }) }];
  });
  const facts = strongest(pathCommits, 1);
  if (pull.commits.some(({ by }) => by === login)) facts.push({ evidence: { kind: "committed-here" }, strength: 0.25 });
  return facts;
}

interface Share {
  count: number;
  outOf: number;
  pulls: number[];
}

/** A person's part in each span of the latest changes, where they had any. */
function shares(changes: IndexedPull[], spans: number[], role: Role, login: Login): Share[] {
  const found: Share[] = [];
  const numbers: number[] = [];
  let outOf = 0;
  for (const span of spans) {
    for (; outOf < Math.min(span, changes.length); outOf++) {
      const { pull } = changes[outOf]!;
      if (role.tookPart(pull, login)) numbers.push(pull.number);
    }
    if (numbers.length > 0) found.push({ count: numbers.length, outOf, pulls: numbers.slice(0, MAX_EXAMPLES) });
  }
  return found;
}

function doubted({ count, outOf }: Pick<Share, "count" | "outOf">): number {
  return count / (outOf + DOUBT);
}

function strongest(facts: Fact[], limit: number): Fact[] {
  return facts.sort((first, second) => second.strength - first.strength).slice(0, limit);
}

interface TellingPath {
  path: string;
  /** Up to 1: high when the path covers much of the pull request and little of the repository's other work. */
  relevance: number;
}

const MAX_PATHS = 10;
/** A record this short proves little, however narrow its path. */
const SHORT_RECORD = 3;

/** The files and directories of a pull request whose past says most about who knows it. */
function tellingPaths(changes: Changes, { pull, at }: Query): TellingPath[] {
  const changesTo = (path: string): number => changes.byPath.get(path)?.countBetween(at - YEAR, at, pull) ?? 0;
  const filesUnder = new Map<string, number>();
  for (const file of pull.files) {
    for (const path of pathAndDirectories(file)) filesUnder.set(path, (filesUnder.get(path) ?? 0) + 1);
  }
  const allChanges = changesTo(WHOLE_REPOSITORY);
  const paths: (TellingPath & { promise: number })[] = [];
  for (const [path, files] of filesUnder) {
    const count = changesTo(path);
    if (count === 0) continue;
    const rarity = 1 - Math.log(count) / Math.log(2 * allChanges);
    const relevance = Math.sqrt(rarity * Math.sqrt(files / pull.files.length));
    paths.push({ path, relevance, promise: (relevance * count) / (count + SHORT_RECORD) });
  }
  // Of a file and a directory with the same record, the longer name is the more exact.
  paths.sort((first, second) => second.promise - first.promise || (first.path > second.path ? -1 : 1));
  return paths.slice(0, MAX_PATHS);
}
