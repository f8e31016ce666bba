import {
  type Alias,
  Composer,
  type CST,
  type Document,
  isAlias,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  visit,
  type YAMLError,
  YAMLParseError,
} from "yaml";
import { byLine, type LineProblem, MAX_PROBLEMS } from "./problems.js";

/** No real config is nested this deeply. Building a document recurses, and a stack overflow can abort the process. */
const MAX_NESTING = 50;
/** The largest file allowed holds about half this many real names. */
const MAX_ENTRIES = 20_000;
const ENTRY_MARKS: ReadonlySet<string> = new Set([",", "-", ":", "?"]);

export interface YamlTree {
  root: unknown;
  /** What each alias points to. */
  targets: ReadonlyMap<Alias, Node>;
  lineOf(node: Node): number;
}

const FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_INDENT: "Line up the entries of one level, and close every [ and {.",
  MISSING_CHAR: "Look for an unclosed quote or bracket, or a missing colon, on this line or the one before.",
  UNEXPECTED_TOKEN: "Look for a stray comma, bracket or dash.",
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put quotes around text that holds ": ".',
  MULTILINE_IMPLICIT_KEY: "Each key needs a colon and a space after it.",
  BAD_ALIAS: 'Put quotes around text that starts with *, as in "*".',
  BAD_SCALAR_START: "Put quotes around this text. If it is a ``` line copied from a page, remove it.",
  TAG_RESOLVE_FAILED: 'Put quotes around text that starts with !, as in "!yarn.lock".',
};

/** Returns a tree only if the text is well-formed, since a broken tree would lead to false reports. */
export function parseYaml(saved: string): { tree?: YamlTree; problems: LineProblem[] } {
  // Text copied from a web page brings no-break spaces, which look like spaces and are not to YAML.
  const text = saved.replaceAll("\u00A0", " ").replace(/\r\n?/g, "\n");
  const lines = new LineCounter();
  lines.addNewLine(0);
  const end = text.trimEnd().length;
  const lineAt = (offset: number): number => lines.linePos(Math.min(offset, end)).line;
  const parser = new Parser(lines.addNewLine);
  const tokens = tokensWithinLimits(parser, text);
  if (typeof tokens === "string") return { problems: [{ line: lineAt(parser.offset), message: tokens }] };

  const [document, second] = compose(tokens, text.length);
  if (second) document.errors.push(new YAMLParseError([second.range[0], second.range[1]], "MULTIPLE_DOCS", ""));
  // YAML reserves a leading @ without giving it a meaning, so `@name` is taken as the text that it looks like.
  const faults = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")].filter(
    (fault) => !(fault.code === "BAD_SCALAR_START" && text[fault.pos[0]] === "@"),
  );
  if (faults.length > 0) {
    const firstOfLine = new Map(
      faults
        .slice(0, MAX_PROBLEMS)
        .toReversed()
        .map((fault) => [lineAt(fault.pos[0]), fault]),
    );
    return {
      problems: Array.from(firstOfLine, ([line, fault]) => ({ line, message: describeFault(fault, text) })).sort(
        byLine,
      ),
    };
  }

  const anchors = new Map<string, Node>();
  const targets = new Map<Alias, Node>();
  visit(document, {
    Node: (_key: unknown, node: Node): void => {
      if (node.anchor) anchors.set(node.anchor, node);
      if (isAlias(node) && anchors.has(node.source)) targets.set(node, anchors.get(node.source)!);
    },
  });
  return {
    tree: { root: document.contents, targets, lineOf: (node: Node) => lineAt(node.range?.[0] ?? 0) },
    problems: [],
  };
}

function compose(tokens: CST.Token[], length: number): [Document.Parsed, Document.Parsed | undefined] {
  // The library makes an Error of every fault, and their stack traces took most of the time for a file full of faults.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    // The library's own search for duplicate keys takes quadratic time, so it is switched off.
    const [first, second] = new Composer({ uniqueKeys: false, schema: "core" }).compose(tokens, true, length);
    return [first!, second];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function describeFault({ code, message, pos }: YAMLError, text: string): string {
  if (code === "MULTIPLE_DOCS") return "The file holds a second YAML document. Remove this --- line.";
  if (text.startsWith("[bot]", pos[0])) return 'Inside [ ], a name with [bot] needs quotes, as in "renovate[bot]".';
  if (/[\w./]\{[\w.*/ -]+,/.test(text.slice(Math.max(0, pos[0] - 1), pos[0] + 100)))
    return 'Inside [ ], a pattern with { } needs quotes, as in "src/*.{ts,tsx}".';
  return `Invalid YAML: ${message}. ${FIXES[code] ?? "Check the punctuation and indentation here."}`;
}

/** Returns the tokens or, as soon as a limit is passed, a message that names the limit. */
function tokensWithinLimits(parser: Parser, text: string): CST.Token[] | string {
  const tokens: CST.Token[] = [];
  let [marks, strays] = [0, 0];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > MAX_NESTING) return "This is nested too deeply. Close the brackets or remove levels.";
    if (ENTRY_MARKS.has(lexeme) && ++marks > MAX_ENTRIES)
      return `The file has more than ${MAX_ENTRIES} entries. Name teams in place of long lists.`;
    if (tokens.at(-1)?.type === "error" && ++strays > MAX_PROBLEMS) break;
  }
  return [...tokens, ...parser.end()];
}
