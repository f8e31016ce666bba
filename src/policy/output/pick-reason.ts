// Words for why someone was picked, or was passed over.

import type { Factor, PickReason } from "../types.js";
import type { Redacted } from "./redact.js";

/**
 * Returns a phrase to follow a person's name, such as "picked to spread the load (asked once this month; regular
 * reviewers average 4)". It leaves out any figure that redaction removed.
 */
export function describeReason(reason: Redacted<PickReason>): string {
  const { picked, factor, files, load } = reason;
  const figures = [
    factor === "knowledge" && picked && files && files.known > 0 && describeFiles(files),
    load && describeLoad(load),
  ].filter(Boolean);
  const verdict = describeVerdict(reason);
  return figures.length > 0 ? `${verdict} (${figures.join("; ")})` : verdict;
}

/** Returns the same phrase without the figures. */
export function describeVerdict({ picked, factor }: Redacted<PickReason>): string {
  return VERDICTS[factor][picked ? 0 : 1];
}

const VERDICTS: Record<Factor, [picked: string, passedOver: string]> = {
  rank: ["picked as the best match available", "passed over for a better match"],
  knowledge: ["picked for knowing these files", "passed over for someone who adds more knowledge of these files"],
  backup: ["picked so that more people know these files", "passed over so that more people come to know these files"],
  load: ["picked to spread the load", "passed over to spread the load"],
  area: ["picked for working on this part of the code", "passed over for someone who works on this part of the code"],
  turn: ["picked for having been asked less lately", "passed over for someone who was asked less lately"],
  activity: ["picked for being active here lately", "passed over for someone more active here lately"],
  authorship: [
    "wrote some of the commits, but nobody else could be asked",
    "passed over for having written some of the commits",
  ],
  hours: ["picked for being at work sooner", "passed over for someone who is at work sooner"],
};

function describeFiles({ known, outOf }: NonNullable<PickReason["files"]>): string {
  return outOf === 1 ? "has worked on this file" : `has worked on ${known} of the ${outOf} files`;
}

function describeLoad({ requests, teamMean, share }: NonNullable<PickReason["load"]>): string {
  const times = requests === 1 ? "once" : `${requests} times`;
  const asked = requests === 0 ? "not asked this month" : `asked ${times} this month`;
  const part = share === undefined ? "" : `, with a share of ${share}`;
  return `${asked}${part}; regular reviewers average ${Number(teamMean.toFixed(teamMean < 10 ? 1 : 0))}`;
}
