import type { Redacted } from "./redact.js";

/** What decided between one person and another who was ranked on the other side of them. */
export type Factor =
  /** Nothing came before the ranking. */
  | "rank"
  /** Knowledge of the files that the other reviewers lack. */
  | "knowledge"
  /** Who owns the changed module, or works in it. */
  | "area"
  /** Who has had fewer requests this month. */
  | "load"
  /** Who was asked less recently, whatever the month's figures. */
  | "turn"
  /** Who would become a second person for files that too few know. Only decisions stored by older releases have it. */
  | "backup"
  /** Who has been around in this repository lately. */
  | "activity"
  /** Who did not write any of the commits. Someone who did is picked only for want of anyone else. */
  | "authorship"
  /** Who is at work sooner. */
  | "hours";

/** Why someone was picked, or was passed over for someone ranked lower. Older decisions may have none. */
export interface PickReason {
  picked: boolean;
  factor: Factor;
  /** Of the changed files, those that they wrote or reviewed within a year. */
  files?: { known: number; outOf: number };
  /**
   * Their requests in the last 30 days, and the regular reviewers' mean. Both count the whole organisation's requests,
   * so they are not for outsiders.
   */
  load?: { requests: number; teamMean: number; share?: number };
}

/** A phrase to follow a person's name. It gives only the figures that the reason still holds. */
export function describeReason(reason: Redacted<PickReason>): string {
  const { picked, factor, files, load } = reason;
  const figures = [
    factor === "knowledge" && picked && files && files.known > 0 && describeFiles(files),
    load && describeLoad(load),
  ].filter(Boolean);
  const verdict = describeVerdict(reason);
  return figures.length > 0 ? `${verdict} (${figures.join("; ")})` : verdict;
}

/** The same phrase without the figures. */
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
