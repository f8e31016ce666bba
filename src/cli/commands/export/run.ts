import { writeHistoryFile } from "../../../history/history-file.js";
import { InputError } from "../../../history/input-error.js";
import { HISTORY_LIMITS } from "../../../history/limits.js";
import type { Time } from "../../../history/time.js";
import type { PullRequest } from "../../../history/types.js";
import { checkOutputs } from "../../check-outputs.js";
import { FINAL_FILES, openRepository, readPulls } from "../../github-source.js";
import { note } from "../../printable.js";

export async function exportCommand(repository: string, file: string, options: { from?: Time }): Promise<void> {
  await checkOutputs({ "the history file": file });
  const pulls = await readPulls(await openRepository(repository), options.from ?? 0);
  if (pulls.length === 0)
    throw new InputError(`${repository} has no pull requests to export${options.from ? " since --from" : ""}.`);
  await writeHistoryFile(file, pulls.map(withinLimits));
  note(FINAL_FILES);
  console.error(`Wrote ${pulls.length} pull requests to ${file}.`);
}

/** Drops the paths that are too long or deep for a history file. Anyone can push one, and the file must still open. */
function withinLimits(pull: PullRequest): PullRequest {
  const fits = (path: string): boolean =>
    path.length <= HISTORY_LIMITS.pathLength && path.split("/").length <= HISTORY_LIMITS.pathDepth;
  const files = pull.files.filter(fits);
  if (files.length < pull.files.length) note(`#${pull.number} has paths too long or deep to keep, which are left out.`);
  const fileLines = pull.fileLines?.filter(({ path }) => fits(path));
  return { ...pull, files, fileLines, renames: pull.renames?.filter(({ from, to }) => fits(from) && fits(to)) };
}
