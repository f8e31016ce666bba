/** One line for the terminal. Paths, logins and config come from other people, and must not be able to drive it. */
export function printable(line: string): string {
  return line.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}

/** On standard error, so that it is read beside a result and not as part of it. */
export function note(text: string): void {
  console.error(printable(`Note: ${text}`));
}
