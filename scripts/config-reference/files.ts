import { readFile } from "node:fs/promises";
import { z } from "zod";
import { configFileSchema } from "../../src/policy/config/schema.js";
import type { Shape } from "../../src/policy/config/yaml-values.js";
import { GENERATED_BY_DEFAULT, VENDORED_BY_DEFAULT } from "../../src/policy/ignored-files.js";

const PAGE = "docs/reference/configuration.md";

/** The page has one table for each topic. A key that no topic lists appears in the first table, `keys`. */
const TOPICS: Record<string, string[]> = {
  who: ["pool", "fallback", "exclude", "allowReadOnly", "teams", "bots", "agents"],
  rules: ["rules", "inheritRules"],
  skip: ["skip", "urgent"],
  "follow-ups": ["requestAgainAfterHours", "remindAfterWorkingDays", "replaceAfterWorkingDays"],
  people: ["people", "absences", "limits"],
  picking: ["spreadLoad", "learner", "modules", "locations", "ignoreFiles", "ranker"],
  assign: ["assign"],
};

/** The up-to-date content of each generated file. On the page, only the marked sections are generated. */
export async function referenceFiles(): Promise<Record<string, string>> {
  const schema = z.toJSONSchema(configFileSchema, { io: "input", target: "draft-7" }) as Shape;
  const listed = Object.values(TOPICS).flat();
  const topics = { keys: Object.keys(schema.properties!).filter((key) => !listed.includes(key)), ...TOPICS };
  const sections = {
    ...Object.fromEntries(Object.entries(topics).map(([topic, keys]) => [topic, tableOfKeys(schema, keys)])),
    ignored: [...GENERATED_BY_DEFAULT, ...VENDORED_BY_DEFAULT].map(code).join(", "),
  };
  let page = await readFile(PAGE, "utf8");
  for (const [name, content] of Object.entries(sections)) {
    const [before, , after] = page.split(new RegExp(`(?<=<!-- generated: ${name} -->)([^]*?)(?=<!-- end -->)`));
    if (after === undefined) throw new Error(`${PAGE} has no section marked "generated: ${name}".`);
    page = `${before}\n${content}\n${after}`;
  }
  return { [PAGE]: page, "reviewgraph.schema.json": `${JSON.stringify(schema, undefined, 2)}\n` };
}

function tableOfKeys(schema: Shape, keys: readonly string[]): string {
  const properties = Object.fromEntries(keys.map((key) => [key, schema.properties![key]!]));
  return tableOf(["Key", "Value", "Default", "Meaning"], rowsOf({ ...schema, properties }, ""));
}

/** Aligned as the formatter would leave it. */
function tableOf(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]!.length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(" | ")} |`;
  return [header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

function rowsOf(parent: Shape, prefix: string): string[][] {
  return Object.entries(parent.properties ?? {}).flatMap(([key, value]) => {
    const shape = value as Shape;
    if (!shape.description) throw new Error(`The key ${prefix}${key} has no description.`);
    const usual =
      shape.default === undefined || shape.properties ? "" : code(JSON.stringify(shape.default).replaceAll('"', ""));
    const cells = [
      code(prefix + key),
      kindOf(shape),
      parent.required?.includes(key) ? "required" : usual,
      shape.description,
    ];
    const entry = shape.additionalProperties;
    if (typeof entry === "object") return [cells, ...rowsOf(entry, `${prefix}${key}.LOGIN.`)];
    const inner = shape.items ? rowsOf(shape.items as Shape, `${prefix}${key}[].`) : rowsOf(shape, `${prefix}${key}.`);
    return [cells, ...inner];
  });
}

function kindOf(shape: Shape): string {
  if (shape.anyOf) return shape.anyOf.map(kindOf).join(", or ");
  if (shape.enum || shape.const !== undefined)
    return (shape.enum ?? [shape.const]).map((option) => code(String(option))).join(", ");
  if (shape.type === "array") return "list";
  if (shape.type === "object") return shape.properties ? "keys" : "map";
  if (shape.type === "string") return shape.format ?? "text";
  if (shape.type === "boolean") return "`true`, `false`";
  if (shape.minimum === undefined) return "number";
  return (shape.maximum ?? Infinity) < Number.MAX_SAFE_INTEGER ? `${shape.minimum} to ${shape.maximum}` : "number";
}

function code(text: string): string {
  return `\`${text}\``;
}
