// An escaped backslash is matched first, so that the text after it is not mistaken for an escape.
const UNSTORABLE = /\\\\|\\u(0000|d[89a-f][\da-f]{2})/g;

/**
 * Returns JSON with NULs and half surrogate pairs replaced. PostgreSQL would refuse the whole batch for one of those.
 */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSTORABLE, (match, code) => (code ? "\uFFFD" : match));
}
