import { isAlias, isMap, isNode, isScalar, isSeq, type Node, type Scalar, type YAMLMap } from "yaml";
import type { z } from "zod";
import { formatDay } from "../../history/parse-time.js";
import { nameKey } from "../../history/people.js";
import { expandChoices } from "../patterns/choices.js";
import { parseDate } from "./dates.js";
import { type LineProblem, likelyMeant, MAX_PROBLEMS } from "./problems.js";
import { MAX_TEXT_LENGTH } from "./values.js";
import type { YamlTree } from "./yaml-syntax.js";

const MAX_VALUES = 100_000;
/** A key that differs from a known one by at most this many letters is taken for a typo. */
const SLIP = 2;

export type Shape = z.core.JSONSchema.JSONSchema;
export type KeyPath = readonly PropertyKey[];

const SWITCHES = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

/**
 * Reads a YAML tree as the schema expects it, so that what people plainly mean is what they get: one name stands for
 * a list of one, `1.10` is a branch where text is wanted, and a key without a value is a key left out,
 * unless its schema rules out null.
 */
export class YamlValues {
  readonly problems: LineProblem[] = [];
  /** A note for each unknown key that was ignored, where the schema allows unknown keys. */
  readonly notes: LineProblem[] = [];
  private readonly reported = new Set<string>();
  private readonly lines = new Map<string, number>();
  private values = 0;

  constructor(
    private readonly tree: YamlTree,
    private readonly rootShape: Shape,
  ) {}

  /** Whether reading stopped at a limit. */
  get overflowed(): boolean {
    return this.values > MAX_VALUES || this.problems.length >= MAX_PROBLEMS;
  }

  /** Returns the line of a value or, if the value is missing, the line of the section that should hold it. */
  lineOf(path: KeyPath): number {
    return this.lines.get(path.join("\n")) ?? (path.length > 0 ? this.lineOf(path.slice(0, -1)) : 1);
  }

  /** Returns true only the first time that it is called for a value, so that each value is reported once. */
  claimReport(path: KeyPath): boolean {
    const isFirst = !this.reported.has(path.join("\n"));
    this.reported.add(path.join("\n"));
    return isFirst;
  }

  read(node: unknown = this.tree.root, shape: Shape = this.rootShape, path: KeyPath = []): unknown {
    if (!isNode(node) || !this.spend(node)) return undefined;
    if (isAlias(node)) {
      if (this.tree.targets.has(node)) return this.read(this.tree.targets.get(node), shape, path);
      this.report(node, `YAML reads *${node.source} as an alias. Put it in quotes: "*${node.source}".`);
      this.claimReport(path);
      return null;
    }
    if (isScalar(node) && node.value === null && !(shape.type === "string" && /^null$/i.test(node.source ?? "")))
      return undefined;
    if (shape.type === "array") {
      const slip = isScalar(node) && describeUnmarkedList(node);
      if (slip && this.claimReport([...path, 0])) this.report(node, `${describePath(path)} ${slip}`);
      const items = isSeq(node) ? node.items : [node];
      const list: unknown[] = [];
      for (const item of items) {
        if (isNode(item)) this.lines.set([...path, list.length].join("\n"), this.tree.lineOf(item));
        const value = this.read(item, shape.items as Shape, [...path, list.length]);
        if (value !== undefined) list.push(value);
        else if (this.overflowed) break;
      }
      return list;
    }
    if (isScalar(node)) return readScalar(node, shape);
    // Reading goes no deeper than the schema does, which is what bounds the depth.
    if (isMap(node)) return shape.type === "object" ? this.readMap(node, shape, path) : {};
    return [];
  }

  private readMap(map: YAMLMap, shape: Shape, path: KeyPath): Record<string, unknown> {
    const entries: [string, unknown][] = [];
    const seen = new Set<string>();
    for (const pair of map.items) {
      const keyNode = isNode(pair.key) ? pair.key : map;
      const key = isScalar(keyNode) ? String(keyNode.source ?? keyNode.value) : "";
      const valueShape =
        shape.properties && Object.hasOwn(shape.properties, key) ? shape.properties[key] : shape.additionalProperties;
      if (!this.spend(keyNode)) break;
      if (key.length > MAX_TEXT_LENGTH)
        this.report(keyNode, `A key is over ${MAX_TEXT_LENGTH} characters long. Shorten it.`);
      else if (seen.has(nameKey(key))) this.report(keyNode, `"${key}" is given twice. Merge the two entries.`);
      else if (valueShape === false) this.report(keyNode, this.describeUnknownKey(key, shape, path));
      else if (!valueShape || Object.keys(valueShape).length === 0) this.passOver(keyNode, key, shape, path);
      else {
        seen.add(nameKey(key));
        this.lines.set([...path, key].join("\n"), this.tree.lineOf(keyNode));
        const value = this.read(pair.value, valueShape as Shape, [...path, key]);
        if (value !== undefined) entries.push([key, value]);
        else if ((valueShape as Shape).not && !this.overflowed && this.claimReport([...path, key]))
          this.report(keyNode, `${describePath([...path, key])} is empty. Fill it in, or remove the key.`);
      }
    }
    return Object.fromEntries(entries);
  }

  /** Returns the message for an unknown key. A small typo is likelier than a key that belongs in another section. */
  private describeUnknownKey(key: string, shape: Shape, path: KeyPath): string {
    const known = Object.keys(shape.properties ?? {});
    const fault = `Unknown key "${key}"${path.length > 0 ? ` in ${describePath(path)}` : ""}.`;
    const homes = homesOf(key, this.rootShape);
    const meant = likelyMeant(key, known, homes.length > 0 ? SLIP : undefined);
    if (meant) return `${fault} Did you mean "${meant}"?`;
    const choices = known.join(", ");
    if (homes.length === 0) return `${fault} Use one of: ${choices}.`;
    const where = homes.map((home) => (home === "" ? "at the top level" : `under ${home}`)).join(" or ");
    return path.length > 0
      ? `${fault} Use one of: ${choices}. "${key}" is a key ${where}.`
      : `${fault} It belongs ${where}.`;
  }

  /** Notes an unknown key, but reports it as a problem if it looks like a typo, which would silently drop a setting. */
  private passOver(node: Node, key: string, shape: Shape, path: KeyPath): void {
    if (likelyMeant(key, Object.keys(shape.properties ?? {}), SLIP)) {
      this.report(node, this.describeUnknownKey(key, shape, path));
    } else if (this.notes.length < MAX_PROBLEMS) {
      this.notes.push({ line: this.tree.lineOf(node), message: `The key "${key}" is unknown, and has no effect.` });
    }
  }

  /** Counts a node against the limit on values, and a long text by its length, since an alias can repeat either. */
  private spend(node: Node): boolean {
    if (this.overflowed) return false;
    this.values += 1 + (isScalar(node) ? Math.floor((node.source?.length ?? 0) / 100) : 0);
    if (this.values > MAX_VALUES)
      this.report(node, `With aliases expanded, the file holds over ${MAX_VALUES} values. Use fewer.`);
    return !this.overflowed;
  }

  private report(node: Node, message: string): void {
    this.problems.push({ line: this.tree.lineOf(node), message });
  }
}

/**
 * Returns a message for text that was probably meant as a list, such as `hold, blocked` or `-bob`. Taken as one entry,
 * it would match nothing, and nobody would notice.
 */
function describeUnmarkedList({ type, source = "" }: Scalar): string | undefined {
  if (type !== "PLAIN") return undefined;
  if (source.startsWith("-")) return "has a dash without a space after it. Start each entry with a dash and a space.";
  if (!expandChoices(source.slice(0, MAX_TEXT_LENGTH))[0]!.includes(",")) return undefined;
  return `has a comma, and no brackets. Write a list as [${source.slice(0, MAX_TEXT_LENGTH)}], or put one entry in quotes.`;
}

function readScalar(node: Scalar, shape: Shape): unknown {
  const written = String(node.source ?? node.value).trim();
  const word = written.toLowerCase();
  const options = shape.anyOf ?? [shape];
  const accepts = (...types: string[]): boolean => options.some((option) => types.includes(String(option.type)));
  if (accepts("boolean") && SWITCHES.has(word)) return SWITCHES.get(word);
  if (shape.type === "number" && /^\d+ ?%$/.test(written)) return Number.parseInt(written, 10) / 100;
  if (accepts("integer", "number") && /^\d+(\.\d+)?$/.test(written)) return Number(written);
  if (options.some((option) => option.const === word || option.enum?.includes(word))) return word;
  if (shape.format === "date") {
    const words = word.split(/[\s,]+/);
    // With a time of day or a second date, it is not clear which day is meant.
    const isOneDay = !word.includes(":") && words.length <= (/^\d{4}|^[\d./-]{6}/.test(word) ? 1 : 3);
    const day = isOneDay ? parseDate(words) : undefined;
    if (day !== undefined) return formatDay(day);
  }
  return shape.type === "string" ? written : node.value;
}

/** Returns the sections that do have this key. "" stands for the top level. */
function homesOf(key: string, shape: Shape, section: string = ""): string[] {
  if (shape.items) return homesOf(key, shape.items as Shape, section);
  if (typeof shape.additionalProperties === "object")
    return homesOf(key, shape.additionalProperties, `${section}.LOGIN`);
  return Object.entries(shape.properties ?? {}).flatMap(([name, inner]) => [
    ...(name === key ? [section] : []),
    ...homesOf(key, inner as Shape, section ? `${section}.${name}` : name),
  ]);
}

export function describePath(path: KeyPath): string {
  return path.filter((key) => typeof key === "string").join(".");
}
