/** The most patterns that one pattern with `{a,b}` choices may stand for. */
export const MAX_CHOICES: number = 100;

/** Braces with a comma between them. Others, as in `{{name}}`, are part of a file's name. */
const INNERMOST = /(?<!\\)\{([^{},]*,[^{}]*)\}/;

/** Expands choices: `*.{ts,tsx}` gives `*.ts` and `*.tsx`. It stops as soon as there are more than `MAX_CHOICES`. */
export function expandChoices(pattern: string): string[] {
  const expanded: string[] = [];
  const pending = [pattern];
  while (pending.length > 0 && expanded.length <= MAX_CHOICES) {
    const next = pending.pop()!;
    const found = INNERMOST.exec(next);
    if (!found) {
      expanded.push(next);
      continue;
    }
    const [before, after] = [next.slice(0, found.index), next.slice(found.index + found[0].length)];
    for (const choice of found[1]!.split(",").toReversed()) pending.push(before + choice.trim() + after);
  }
  return expanded;
}
