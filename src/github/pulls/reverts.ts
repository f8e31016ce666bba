// GitHub has no field that links a revert to what it reverts. Its Revert button leaves the number in two places: the
// branch is named `revert-12-BRANCH`, and the body says "Reverts acme/api#12".
import type { RepositoryName } from "../client/client.js";
import type { PullNode } from "./fields.js";

const IN_BRANCH = /^revert-(\d+)-/;
const IN_BODY = /^reverts:? +(?:([\w.-]+\/[\w.-]+)?#|https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/pull\/)(\d+)\b/im;

/** Whether the body is worth reading. Bodies can be long, so a page of pull requests leaves them out at first. */
export function needsBody(pull: PullNode): boolean {
  return pull.body === undefined && /\brevert/i.test(pull.title) && !IN_BRANCH.test(pull.headRefName);
}

/** Returns the number of the earlier pull request in `repository` that this one reverts, if it names one. */
export function revertedBy(pull: PullNode, { owner, name }: RepositoryName): number | undefined {
  const [, inReference, inLink, inBody] = IN_BODY.exec(pull.body ?? "") ?? [];
  const named = inReference ?? inLink;
  const isHere = named === undefined || named.toLowerCase() === `${owner}/${name}`.toLowerCase();
  const number = Number(IN_BRANCH.exec(pull.headRefName)?.[1] ?? (isHere ? inBody : undefined));
  return number > 0 && number < pull.number ? number : undefined;
}
