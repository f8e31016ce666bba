import { z } from "zod";
import { byLine, type LineProblem, likelyMeant, MAX_PROBLEMS } from "./problems.js";
import { parseYaml } from "./yaml-syntax.js";
import { describePath, type Shape, YamlValues } from "./yaml-values.js";

export const MAX_CONFIG_BYTES: number = 128 * 1024;

const TYPE_NAMES: Partial<Record<string, string>> = {
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  string: "text (put quotes around text that holds [ ], { } or a colon)",
  object: "a set of `key: value` lines",
  record: "a set of `name: value` lines",
};

/**
 * Returns what a file says, without defaults, if the schema accepts it. Otherwise it returns every problem, in line
 * order.
 */
export function readYaml<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
): { value?: z.input<Schema>; problems: LineProblem[]; notes?: LineProblem[] } {
  if (Buffer.byteLength(text) > MAX_CONFIG_BYTES) {
    const message = `The file is larger than ${MAX_CONFIG_BYTES / 1024} KiB. Name teams in place of long lists.`;
    return { problems: [{ line: 1, message }] };
  }
  if (text.includes("\0")) return { problems: [{ line: 1, message: "The file is not UTF-8 text. Save it as UTF-8." }] };
  const syntax = parseYaml(text);
  if (!syntax.tree) return syntax;

  const values = new YamlValues(syntax.tree, shapeOf(schema));
  const value = values.read() ?? {};
  const issues = values.overflowed ? [] : (schema.safeParse(value, { error: describeIssue }).error?.issues ?? []);
  const problems = [
    ...values.problems,
    ...issues
      .filter(({ path }) => values.claimReport(path))
      .map(({ path, message }) => ({
        line: values.lineOf(path),
        message: `${describePath(path) || "The file"} ${message}`,
      })),
  ];
  // An alias repeats the faults of what it points to.
  const distinct = new Map(problems.map((problem) => [`${problem.line} ${problem.message}`, problem]));
  if (distinct.size > 0) return { problems: [...distinct.values()].sort(byLine).slice(0, MAX_PROBLEMS) };
  return { value: value as z.input<Schema>, problems: [], notes: values.notes };
}

const shapes = new Map<z.ZodType, Shape>();

function shapeOf(schema: z.ZodType): Shape {
  if (!shapes.has(schema)) shapes.set(schema, z.toJSONSchema(schema, { io: "input" }) as Shape);
  return shapes.get(schema)!;
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is missing. Add it.";
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}, not ${describeValue(issue.input)}.`;
    case "invalid_value": {
      const options = issue.values.map(String);
      const meant = likelyMeant(String(issue.input), options);
      return `cannot be ${describeValue(issue.input)}. ${meant ? `Did you mean "${meant}"?` : `Use one of: ${options.join(", ")}.`}`;
    }
    case "too_small":
      if (issue.origin === "array") return "is empty. Add an entry.";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      return issue.origin === "array"
        ? `has more than ${issue.maximum} entries. Merge some.`
        : `must be at most ${issue.maximum}.`;
    case "invalid_key":
      return issue.issues[0]?.message;
    default:
      return undefined;
  }
}

function describeValue(value: unknown): string {
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a set of keys";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 60)) : String(value);
}
