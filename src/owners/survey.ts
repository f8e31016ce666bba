import { directoryOf, pathAndDirectories } from "../history/paths.js";
import { nameKey } from "../history/people.js";
import type { Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { Codeowners, CodeownersRule } from "../policy/codeowners.js";
import type { Config } from "../policy/config/schema.js";
import { Areas } from "./areas.js";
import { changesIn, type PastChange } from "./changes.js";
import { type ListedOwner, type OwnersDirectory, Roster } from "./roster.js";

/** The most addresses that one query can look up. */
const MOST_EMAILS = 100;

/** What a source knows of one repository. */
export interface OwnersFacts {
  at: Time;
  /** Uncleaned, oldest first. Only the year before `at` is read. */
  pulls: readonly PullRequest[];
  config: Config;
  directory: OwnersDirectory;
  codeowners?: Codeowners;
  /** Every file on the default branch. A history file cannot give them. */
  files?: readonly string[];
}

/** A valid line of CODEOWNERS, with the changes to the files that it owns. */
export interface Line {
  rule: CodeownersRule;
  owners: ListedOwner[];
  /** Everyone who can review for one of its owners, as far as the source tells. */
  people: ReadonlySet<Login>;
  /** Oldest first. */
  changes: PastChange[];
}

/** A repository's changes, sorted by directory and by CODEOWNERS line. Every check reads this. */
export class Survey {
  readonly changes: readonly PastChange[];
  readonly roster: Roster;
  /** The tree of changed directories, without those that no longer exist. */
  readonly areas: Areas;
  readonly lines: readonly Line[];
  private readonly byRule = new Map<CodeownersRule | undefined, Line>();
  private readonly byFile = new Map<string, Line | undefined>();
  private readonly directories?: ReadonlySet<string>;

  constructor(readonly facts: OwnersFacts) {
    const { config, directory, at, codeowners, files } = facts;
    this.changes = changesIn(facts.pulls, at, config);
    this.roster = new Roster(this.changes, config, directory, at);
    this.directories = files && directoriesAbove(files);
    this.areas = new Areas(this.changes, (file) => this.isInPresentDirectory(file));
    for (const rule of codeowners?.rules ?? []) {
      // GitHub ignores letter case in names, so `@Ana @ana` is one owner.
      const distinct = new Map(rule.owners.map((written) => [nameKey(written), written]));
      const owners = Array.from(distinct.values(), (written) => this.roster.owner(written));
      const people = new Set(owners.flatMap((owner) => owner.people ?? []));
      this.byRule.set(rule, { rule, owners, people, changes: [] });
    }
    this.lines = [...this.byRule.values()];
    for (const change of this.changes) {
      for (const file of change.files) {
        const line = this.lineOf(file);
        if (line && line.changes.at(-1) !== change) line.changes.push(change);
      }
    }
  }

  /** Returns the line that decides who owns a file, or undefined if no line matches it. */
  lineOf(file: string): Line | undefined {
    if (!this.byFile.has(file)) this.byFile.set(file, this.byRule.get(this.facts.codeowners?.ruleOf(file)));
    return this.byFile.get(file);
  }

  /** Whether the file's directory still exists. If so, even a deleted file shows who knows that directory. */
  isInPresentDirectory(file: string): boolean {
    return this.directories?.has(directoryOf(file)) ?? true;
  }
}

/** Returns every directory that holds one of the files at any depth, including the root. */
export function directoriesAbove(files: Iterable<string>): Set<string> {
  const directories = new Set([""]);
  for (const file of files) {
    for (const directory of pathAndDirectories(directoryOf(file))) directories.add(directory);
  }
  return directories;
}

/**
 * Returns the first 100 e-mail addresses in CODEOWNERS, to be looked up for `directory.emails`. The rest go unchecked.
 */
export function ownerEmailsIn(codeowners: Codeowners | undefined): string[] {
  const addresses = codeowners?.rules.flatMap(({ owners }) => owners.filter((owner) => !owner.startsWith("@")));
  return [...new Set(addresses?.map((address) => address.toLowerCase()))].slice(0, MOST_EMAILS);
}
