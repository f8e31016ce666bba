import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError } from "../history/input-error.js";
import { type Codeowners, MAX_CODEOWNERS_BYTES, notesOnCodeowners, parseCodeowners } from "../policy/codeowners.js";
import { loadConfig, MAX_CONFIG_BYTES } from "../policy/config/load.js";
import type { LineProblem } from "../policy/config/problems.js";
import type { Config } from "../policy/config/schema.js";
import { printable } from "./printable.js";

const LISTED_NOTES = 10;

/** A file whose name holds `auto_assign` or `auto-assign` is read as auto-assign's. Throws with every problem. */
export async function readConfigFile(path: string): Promise<Config> {
  const file = /auto[-_]assign/i.test(basename(path)) ? "autoAssign" : "repository";
  const text = new TextDecoder().decode(await readPastLimit(path, MAX_CONFIG_BYTES));
  const { config, problems, notes = [] } = loadConfig({ [file]: text });
  printNotes(path, notes);
  if (config) return config;
  const lines = problems.map(({ line, message }) => printable(`  ${path}, line ${line}: ${message}`));
  throw new InputError(
    `${lines.length === 1 ? "a problem" : `${lines.length} problems`} in the config\n${lines.join("\n")}`,
  );
}

export async function readCodeownersFile(path: string): Promise<Codeowners> {
  // Unlike `TextDecoder`, `toString` keeps a byte-order mark, which `owners --write` must write back.
  const codeowners = parseCodeowners((await readPastLimit(path, MAX_CODEOWNERS_BYTES)).toString());
  if (codeowners.refusal) throw new InputError(`${path}: ${codeowners.refusal}`);
  printNotes(path, notesOnCodeowners(codeowners));
  return codeowners;
}

function printNotes(path: string, notes: readonly LineProblem[]): void {
  for (const { line, message } of notes.slice(0, LISTED_NOTES))
    console.error(printable(`Note: ${path}, line ${line}: ${message}`));
  if (notes.length > LISTED_NOTES) console.error(`Note: ${path} has ${notes.length - LISTED_NOTES} more such lines.`);
}

/**
 * Reads a file up to a few bytes past `limit`, which lets the parser see that it is too long, even with a byte-order
 * mark.
 */
async function readPastLimit(path: string, limit: number): Promise<Buffer> {
  try {
    return await buffer(createReadStream(path, { end: limit + 3 }));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EISDIR") throw new InputError(`${path} is a folder, not a file.`);
    if (code === "ENOENT") throw new InputError(`There is no file ${path}.`);
    throw error;
  }
}
