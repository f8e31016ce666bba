/**
 * Replaces the control characters in a line. Paths, logins and config come from other people, and could hold escapes.
 */
export function printable(line: string): string {
  return line.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}

/** Prints a note on standard error, so that it stays out of a result that is piped or saved. */
export function note(text: string): void {
  console.error(printable(`Note: ${text}`));
}
