import { Parser } from "htmlparser2";
import MarkdownIt from "markdown-it";

/** Text in these is shown as it was typed. */
const PLAIN = new Set(["p", "div", "details", "ul", "ol", "li"]);
/** Text in these is no part of what a line says. */
const UNSAID = new Set(["s", "del", "strike", "script", "style"]);

const markdown = new MarkdownIt({ html: true, breaks: true });

/**
 * The lines of a comment that begin with plain text once it is rendered: not with code, a quotation, a heading or a
 * list's bullet. HTML comments are left out. It is rendered first because HTML can quote across Markdown's paragraphs.
 */
export function plainLines(comment: string): string[] {
  const lines: string[] = [];
  let line: { text: string; isPlain: boolean } | undefined;
  let [markedUp, unsaid, afterBullet] = [0, 0, false];
  const endLine = (): void => {
    if (line?.isPlain) lines.push(line.text);
    line = undefined;
  };
  const onTag = (name: string, step: number): void => {
    if (name === "br" || PLAIN.has(name)) endLine();
    else markedUp += step;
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
  new Parser({ onopentag: (name) => onTag(name, 1), onclosetag: (name) => onTag(name, -1), ontext: onText }).end(
    markdown.render(comment),
  );
  endLine();
  return lines;
}
