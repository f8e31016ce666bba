import { changedPaths, pathAndDirectories } from "../history/paths.js";
import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { IndexView } from "./history-index.js";
import { OpeningList } from "./opening-list.js";
import { titleWords } from "./title-words.js";

/** A pull request as `Changes` lists it. */
export interface IndexedPull {
  createdAt: Time;
  number: number;
  /** The latest version. */
  pull: PullRequest;
  /** Its number in order of arrival, from 0, so that a search can keep its sums in an array. */
  slot: number;
  /** How many files, directories and title words it is listed under. */
  files: number;
  directories: number;
  words: number;
}

type Lists = Map<string, OpeningList<IndexedPull>>;

/** The key in `byPath` under which every pull request is listed. */
export const WHOLE_REPOSITORY: string = "";

/** The pull requests that changed each file and directory, those of each author, and those with each word in their title. */
export class Changes implements IndexView {
  readonly byPath: Lists = new Map();
  readonly byAuthor: Map<Login, OpeningList<IndexedPull>> = new Map();
  readonly byWord: Lists = new Map();
  private readonly byNumber = new Map<number, IndexedPull>();
  /** The lists that a file's changes go in, remembered because cutting paths is most of the work. */
  private readonly listsByFile = new Map<string, OpeningList<IndexedPull>[]>();

  get size(): number {
    return this.byNumber.size;
  }

  apply(pull: PullRequest, previous: PullRequest | undefined): void {
    const { number, createdAt } = pull;
    let change = this.byNumber.get(number);
    if (!change) {
      change = { createdAt, number, pull, slot: this.size, files: 0, directories: 0, words: 0 };
      this.byNumber.set(number, change);
      listAt(this.byPath, WHOLE_REPOSITORY).add(change);
    }
    change.pull = pull;
    if (pull.author !== previous?.author) {
      if (previous) listAt(this.byAuthor, previous.author).remove(change);
      listAt(this.byAuthor, pull.author).add(change);
    }
    if (pull.title !== previous?.title) this.fileByWords(change, previous);
    if (!previous || changedPaths(previous) !== changedPaths(pull)) this.fileByPaths(change, previous);
  }

  private fileByWords(change: IndexedPull, previous: PullRequest | undefined): void {
    if (previous) for (const word of titleWords(previous.title)) listAt(this.byWord, word).remove(change);
    const words = titleWords(change.pull.title);
    for (const word of words) listAt(this.byWord, word).add(change);
    change.words = words.length;
  }

  private fileByPaths(change: IndexedPull, previous: PullRequest | undefined): void {
    for (const file of previous ? changedPaths(previous) : []) {
      for (const list of this.listsOf(file)) list.remove(change);
    }
    const files = changedPaths(change.pull);
    let lists = 0;
    for (const file of files) {
      // If a directory already lists this pull request, so do all the directories above it.
      for (const list of this.listsOf(file)) {
        if (!list.add(change)) break;
        lists++;
      }
    }
    change.files = files.length;
    change.directories = lists - files.length;
  }

  private listsOf(file: string): OpeningList<IndexedPull>[] {
    let lists = this.listsByFile.get(file);
    if (!lists) {
      lists = Array.from(pathAndDirectories(file), (path) => listAt(this.byPath, path));
      this.listsByFile.set(file, lists);
    }
    return lists;
  }
}

function listAt(lists: Lists, key: string): OpeningList<IndexedPull> {
  let list = lists.get(key);
  if (!list) {
    list = new OpeningList();
    lists.set(key, list);
  }
  return list;
}
