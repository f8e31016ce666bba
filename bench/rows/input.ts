import ignore from "ignore";
import MarkdownIt from "markdown-it";
import { parseDocument } from "yaml";
import { parseCommand } from "#built/engine/syntax/parse.js";
import { parseCodeowners } from "#built/policy/codeowners.js";
import { loadConfig, MAX_CONFIG_BYTES } from "#built/policy/config/load.js";
import { filesThatCount } from "#built/policy/ignored-files.js";
import { parseGitAttributes } from "#built/policy/patterns/git-attributes.js";
import { duration, type Figure, within } from "../support/figures.js";
import { timeOf } from "../support/timing.js";

const LONGEST_COMMENT = 65_536;

/** Reading what people type: each runs on the thread that takes deliveries. */
export async function* input(): AsyncGenerator<Figure> {
  const command = "/suggest-reviewers reroll bob - cy can stay\n\n";
  const markdown = new MarkdownIt({ html: true });
  for (const [what, text] of [
    ["a short comment", command],
    ["the longest comment, of nested tags", command.padEnd(LONGEST_COMMENT, "<b>[*")],
  ] as const) {
    const time = medianTime(() => parseCommand(text, 0));
    const baseline = `${duration(medianTime(() => markdown.render(text)))} to only render it`;
    yield { what: `finding the command in ${what}`, measured: duration(time), baseline, target: within(200, time) };
  }

  const fill = (head: string, line: (position: number) => string): string =>
    (head + Array.from({ length: MAX_CONFIG_BYTES / 2 }, (_, position) => line(position)).join("")).slice(
      0,
      MAX_CONFIG_BYTES,
    );
  for (const [what, repository] of [
    ["reading a short config", "count: 1\npeople: { ana: { timezone: Europe/Berlin } }"],
    ["reading 128 KiB of names", fill("pool:\n", (position) => `  - someone-${position}\n`)],
    ["refusing 128 KiB of bad names", fill("pool: [", () => "@,")],
    [
      "refusing 128 KiB of bad time zones",
      fill("people:\n", (position) => ` a${position}: { timezone: Berl${position} }\n`).replace(/.*$/, ""),
    ],
  ] as const) {
    const time = medianTime(() => loadConfig({ repository }));
    const baseline = `${duration(medianTime(() => parseDocument(repository, { uniqueKeys: false, prettyErrors: false })))} to only parse the YAML`;
    yield { what, measured: duration(time), baseline, target: within(500, time) };
  }

  const folder = "packagesandmodules";
  const files = Array.from({ length: 1_000 }, (_, position) => `${folder}/web/feature-${position}/index.ts`);
  const alike = (line: number): string =>
    `*${folder.slice(line % 15, (line % 15) + 4)}*${[...line.toString(26)].join("*")}*Z`;
  for (const [what, patterns] of [
    ["100 ordinary lines", Array.from({ length: 100 }, (_, line) => `/${folder}/web/feature-${line}/`)],
    ["5,000 lines like *pack*a*b*Z", Array.from({ length: 5_000 }, (_, line) => alike(line))],
  ] as const) {
    const text = patterns.map((pattern) => `${pattern} @owner`).join("\n");
    const time = medianTime(() => files.map(parseCodeowners(text).ownersOf));
    const plain = timeOf(() => ignore().add(patterns).filter(files));
    yield {
      what: `the code owners of 1,000 files, from ${what}`,
      measured: duration(time),
      baseline: `${duration(plain)} with the ignore package`,
      target: within(1_000, time),
    };
    const attributes = patterns.map((pattern) => `${pattern.replace(/\/$/, "/**")} linguist-generated`).join("\n");
    const marking = medianTime(() =>
      filesThatCount({ ignoreFiles: [], linguist: parseGitAttributes(attributes) }, files),
    );
    yield {
      what: `the generated ones of 1,000 files, from ${what} in .gitattributes`,
      measured: duration(marking),
      baseline: `${duration(plain)} with the ignore package`,
      target: within(1_000, marking),
    };
  }
}

function medianTime(work: () => unknown): number {
  return [timeOf(work), timeOf(work), timeOf(work)].sort((first, second) => first - second)[1]!;
}
