import { Parser } from "htmlparser2";
import MarkdownIt from "markdown-it";

const LINE_ENDS = new Set(["br", "p", "div", "details", "ul", "ol", "li"]);
/** GitHub drops the tags that it does not know, as in `Vec<String>`, and shows what follows them as plain text. */
const MARKS_UP =
  /^(blockquote|q|pre|code|kbd|samp|tt|var|h[1-6]|table|dl|summary|a|em|i|strong|b|s|del|strike|ins|su[bp]|script|style)$/;
/** Text in these is no part of what a line says. */
const UNSAID = new Set(["s", "del", "strike", "script", "style"]);

/** Nothing past this is read, since each further tag takes longer than the last. */
const MAX_DEPTH = 200;

const markdown = new MarkdownIt({ html: true, breaks: true });

/**
 * The lines of a comment that begin with plain text once it is rendered: not with code, a quotation, a heading or a
 * list's bullet. HTML comments are left out. It is rendered first because HTML can quote across Markdown's paragraphs.
 */
export function plainLines(comment: string): string[] {
  const lines: string[] = [];
  let line: { text: string; isPlain: boolean } | undefined;
  let [depth, markedUp, unsaid, afterBullet] = [0, 0, 0, false];
  const endLine = (): void => {
    if (line?.isPlain) lines.push(line.text);
    line = undefined;
  };
  const onTag = (name: string, step: number): void => {
    depth += step;
    if (depth > MAX_DEPTH) parser.pause();
    if (LINE_ENDS.has(name)) endLine();
    if (MARKS_UP.test(name)) markedUp += step;
    if (UNSAID.has(name)) unsaid += step;
    if (name === "li") afterBullet = step > 0;
  };
  const onText = (text: string): void => {
    for (const [position, part] of text.split("\n").entries()) {
      if (position > 0) endLine();
      if (!line && part.trim() === "") continue;
      line ??= { text: "", isPlain: markedUp === 0 && !afterBullet };
      afterBullet = false;
      if (unsaid === 0) line.text += part;
    }
  };
  const parser = new Parser({
    onopentag: (name) => onTag(name, 1),
    onclosetag: (name) => onTag(name, -1),
    ontext: onText,
  });
  parser.end(markdown.render(comment));
  endLine();
  return lines;
}
