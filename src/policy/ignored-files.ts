// The files that nobody reads, and that therefore count neither in ranking nor towards a rule's `minLines`.
import { linesChanged } from "../history/lines-changed.js";
import type { FileLines, PullRequest } from "../history/types.js";
import type { Config } from "./config/schema.js";
import { attributeReader, type LinguistMarks, type Mark } from "./patterns/git-attributes.js";
import { pathFilter, pathTest } from "./patterns/path-filter.js";

/** Lock files and generated code: everyone changes them, and nobody reads them. */
export const GENERATED_BY_DEFAULT: readonly string[] = [
  "*.lock",
  "*.lockb",
  "*.lockfile",
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "packages.lock.json",
  "Package.resolved",
  "go.sum",
  "go.work.sum",
  ".terraform.lock.hcl",
  "*.min.js",
  "*.min.css",
  "*.js.map",
  "*.css.map",
  "*.pb.go",
  "*.pb.cc",
  "*.pb.h",
  "*_pb2.py",
  "*_pb2_grpc.py",
  "*.g.dart",
  "*.generated.*",
  "zz_generated*",
  "__generated__/",
];

/** Other projects' code. Linguist's own list is not used, since it holds `.github/` and others that people review. */
export const VENDORED_BY_DEFAULT: readonly string[] = ["node_modules/", "vendor/", "third_party/"];

type Settings = Pick<Config, "ignoreFiles" | "linguist">;
type PathTest = (path: string) => boolean;

const NO_MARKS: LinguistMarks = { generated: [], vendored: [] };
const testsByMarks = new WeakMap<LinguistMarks, PathTest>();

/**
 * Returns a test of whether nobody reads a file. `ignoreFiles` has the last word, then `.gitattributes`, then the
 * built-in lists.
 */
export function unreadFiles({ ignoreFiles, linguist = NO_MARKS }: Settings): PathTest {
  if (!testsByMarks.has(linguist)) testsByMarks.set(linguist, generatedOrVendored(linguist));
  const isMarked = testsByMarks.get(linguist)!;
  if (ignoreFiles.length === 0) return isMarked;
  // With "*" in front, position 0 means that `ignoreFiles` says nothing of the path, and -1 that a "!" pattern matched.
  const filter = pathFilter(["*", ...ignoreFiles]);
  return (path) => {
    const position = filter(path);
    return position === 0 ? isMarked(path) : position > 0;
  };
}

function generatedOrVendored({ generated, vendored }: LinguistMarks): PathTest {
  const test = (marks: readonly Mark[], defaults: readonly string[]): PathTest => {
    const [attribute, byDefault] = [attributeReader(marks), pathTest(defaults)];
    return (path) => (marks.length > 0 ? attribute(path) : undefined) ?? byDefault(path);
  };
  const [isGenerated, isVendored] = [test(generated, GENERATED_BY_DEFAULT), test(vendored, VENDORED_BY_DEFAULT)];
  return (path) => isGenerated(path) || isVendored(path);
}

/** Returns the files that ranking goes by: those that people read or, if there are none, all of them. */
export function filesThatCount(config: Settings, files: readonly string[]): readonly string[] {
  const isUnread = unreadFiles(config);
  const counted = files.filter((file) => !isUnread(file));
  return counted.length > 0 ? counted : files;
}

/**
 * Returns the number of lines changed in files that people read. If only the total is known, it returns the total, and
 * NaN if that is unknown too.
 */
export function linesThatCount(config: Settings, pull: PullRequest): number {
  const isUnread = unreadFiles(config);
  const { files, fileLines, lines = 0 } = pull;
  if (!fileLines?.length) return files.length > 0 && files.every(isUnread) ? 0 : linesChanged(pull);
  const sum = (some: readonly FileLines[]): number => some.reduce((total, file) => total + file.lines, 0);
  // Subtracting from the total keeps the lines of files that GitHub did not list.
  return Math.max(lines, sum(fileLines)) - sum(fileLines.filter(({ path }) => isUnread(path)));
}
