// The Action leaves alone what was opened before it was installed. It reads that moment from its workflow's history.

import { patiently } from "../github/client/token-client.js";
import { readFileVersions } from "../github/file-versions.js";
import { InputError } from "../history/input-error.js";
import { DAY, type Time } from "../history/time.js";
import type { TokenFacts } from "../token/facts.js";

/** For a runner that does not name the workflow. */
const USUAL_PATH = ".github/workflows/reviewgraph.yml";
/** A workflow that an organisation requires is in another repository, and has no history here. */
const MARGIN_WITHOUT_FILE = 2 * DAY;

/** `workflowRef` is the runner's GITHUB_WORKFLOW_REF, such as `acme/api/.github/workflows/review.yml@refs/heads/main`. */
export async function readInstalledAt(facts: TokenFacts, workflowRef: string = ""): Promise<Time> {
  const { client, repository, reporter } = facts.session;
  const path = /\.github\/workflows\/[^@]+/.exec(workflowRef)?.[0] ?? USUAL_PATH;
  const versions = await patiently(() => readFileVersions(client, repository, path), reporter.onLimit).catch(
    (error) => {
      throw error instanceof InputError ? error : new InputError(`${path} could not be read: ${error.message}`);
    },
  );
  // The Action's step may have been added to an older file, or have taken the place of another bot's.
  const namesAction = (text: string): boolean => /reviewgraph/i.test(text);
  const isNamed = namesAction(versions[0]?.text ?? "");
  const lastWithout = versions.findIndex(({ text }) => text === undefined || (isNamed && !namesAction(text)));
  const arrival = (lastWithout < 0 ? versions : versions.slice(0, lastWithout)).at(-1);
  // GitHub's times resolve seconds, and a pull request from the same second counts as later.
  return arrival ? arrival.at - 1 : (await facts.notes()).firstRunAt - MARGIN_WITHOUT_FILE;
}
