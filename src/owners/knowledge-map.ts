import type { Login } from "../history/types.js";
import type { Knowers } from "../policy/picking/file-knowledge.js";
import type { Area } from "./areas.js";
import { knowersOf, mostFirst } from "./changes.js";
import type { Survey } from "./survey.js";

export interface KnowledgeMap {
  /** How many pull requests the map is drawn from. */
  changes: number;
  /** Most changed first. */
  directories: { path: string; changes: number; knowers: Knowers }[];
  /** The people in the map who have left. */
  leavers: ReadonlySet<Login>;
}

/** A directory is left off the map if one child has this share of its changes, as with src/main/ and src/main/java/. */
const PASS_THROUGH = 0.9;

/** Returns who knows which directories. */
export function mapKnowledge({ areas, roster }: Survey): KnowledgeMap {
  const isTelling = ({ parent, children, changes }: Area): boolean =>
    (parent !== undefined || children.length === 0) &&
    children.every((child) => child.changes.length < PASS_THROUGH * changes.length);
  const directories = areas
    .all()
    .filter(isTelling)
    .map(({ path, changes }) => ({ path, changes: changes.length, knowers: knowersOf(changes) }))
    .filter(({ knowers }) => knowers.size > 0)
    .sort((first, second) => second.changes - first.changes || (first.path < second.path ? -1 : 1));
  const leavers = new Set([...roster.lastSeen.keys()].filter((login) => !roster.isHere(login)));
  return { changes: areas.root.changes.length, directories, leavers };
}

/**
 * Returns who knows most, best first. Directories count equally, so the one expert of a small one is not crowded out.
 */
export function mostKnowing(directories: KnowledgeMap["directories"]): Login[] {
  const totals = new Map<Login, number>();
  for (const { changes, knowers } of directories) {
    for (const [login, count] of knowers) totals.set(login, (totals.get(login) ?? 0) + (count / changes) ** 2);
  }
  return mostFirst(totals).map(([login]) => login);
}
