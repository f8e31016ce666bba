import { access, constants, realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError } from "../history/input-error.js";

/** Paths, keyed by what an error message calls each, such as "the --config file". */
type Files = Record<string, string | undefined>;

/**
 * Throws an `InputError` if an output cannot be written, or is the same file as an input or another output. Commands
 * call it first, since a run can take minutes.
 */
export async function checkOutputs(outputs: Files, inputs: Files = {}): Promise<void> {
  const roles = new Map<string | undefined, string>();
  for (const [role, path] of Object.entries(inputs)) if (path) roles.set(await identityOf(path), role);
  for (const [role, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    const existing = await stat(path).catch(() => undefined);
    if (existing?.isDirectory() || /(^|\/)$/.test(path)) {
      throw new InputError(`"${path}" is a folder. Name a file to write.`);
    }
    if (existing && !existing.isFile()) continue;
    const identity = (await identityOf(path)) ?? join(await realFolderOf(path), basename(path));
    if (roles.has(identity)) throw new InputError(`${path} is ${roles.get(identity)}. Name another file to write.`);
    roles.set(identity, role);
    if (existing) await access(path, constants.W_OK);
    await access(existing ? dirname(await realpath(path)) : dirname(path), constants.W_OK);
  }
}

/** Returns the file's device and inode, which are the same through any link or spelling. Undefined if it is missing. */
async function identityOf(path: string): Promise<string | undefined> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found && `${found.dev}:${found.ino}`;
}

function realFolderOf(path: string): Promise<string> {
  return realpath(`${dirname(path)}/`).catch(() => {
    throw new InputError(`There is no folder ${dirname(path)} to write ${basename(path)} in. Create it first.`);
  });
}
