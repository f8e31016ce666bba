import { directoryOf } from "../history/paths.js";
import type { PastChange } from "./changes.js";

/** A directory, with the changes to any file below it. */
export interface Area {
  /** Its path, with a closing slash. The root is "". */
  path: string;
  parent?: Area;
  children: Area[];
  /** Oldest first. */
  changes: PastChange[];
}

/** The tree of the directories that have changed. */
export class Areas {
  readonly root: Area = { path: "", children: [], changes: [] };
  private readonly byPath = new Map([["", this.root]]);
  private readonly byFile = new Map<string, Area | undefined>();

  /** Files for which `counts` returns false are left out. */
  constructor(
    changes: readonly PastChange[],
    private readonly counts: (file: string) => boolean,
  ) {
    for (const change of changes) {
      for (const file of change.files) {
        // Once a directory has the change, so have all those above it.
        for (let area = this.of(file); area && area.changes.at(-1) !== change; area = area.parent) {
          area.changes.push(change);
        }
      }
    }
  }

  /** Returns the directory that holds a file, or undefined for a file that does not count. */
  of(file: string): Area | undefined {
    if (!this.byFile.has(file)) this.byFile.set(file, this.counts(file) ? this.at(directoryOf(file)) : undefined);
    return this.byFile.get(file);
  }

  /** Returns every directory, each after its parent. */
  all(): Area[] {
    return [...this.byPath.values()];
  }

  private at(path: string): Area {
    let area = this.byPath.get(path);
    if (!area) {
      const parent = this.at(directoryOf(path.slice(0, -1)));
      area = { path, parent, children: [], changes: [] };
      parent.children.push(area);
      this.byPath.set(path, area);
    }
    return area;
  }
}
