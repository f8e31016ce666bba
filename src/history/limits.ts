export const MEBIBYTE: number = 2 ** 20;

/** What a history file may hold. Sizes are after decompression. */
export const HISTORY_LIMITS = {
  fileBytes: 512 * MEBIBYTE,
  lineBytes: 4 * MEBIBYTE,
  lines: 2_000_000,
  pulls: 500_000,
  /** The most paths and events in the whole file. */
  entries: 10_000_000,
  /** The most items in any one list of a pull request, such as its files or comments. */
  listLength: 30_000,
  pathLength: 4096,
  pathDepth: 100,
  nameLength: 255,
} as const;
