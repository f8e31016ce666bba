import type { Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { FeatureMatrix } from "../../ranking/blend/features.js";
import { type NetworkInput, prepare } from "../../ranking/blend/network.js";
import type { Query } from "../../ranking/ranker.js";

/** Few reviews come from further down the shortlist, so learning leaves those people out to save time. */
const PEOPLE_STUDIED = 16;

/** A shortlist as it stood when its pull request opened. */
export interface Observation extends NetworkInput {
  number: number;
  at: Time;
  logins: Login[];
  reviewersPerPull: number;
  hasComments: boolean;
}

/** An observation with what each person then did. */
export interface Example extends Observation {
  /** 0 or 1. */
  reviewed: number[];
  /** The logarithm of each person's comment count. NaN unless they reviewed, in a history that records comments. */
  feedback: number[];
}

export function toObservation({ pull, at }: Query, features: FeatureMatrix, centre: number[]): Observation {
  const { shortlist, inputs, responsiveness, reviewersPerPull, hasComments } = features;
  const { values, offsets } = prepare(inputs, responsiveness.slice(0, PEOPLE_STUDIED), centre);
  const logins = shortlist.slice(0, PEOPLE_STUDIED);
  return { values, offsets, number: pull.number, at, logins, reviewersPerPull, hasComments };
}

/** Returns undefined while there is nothing to learn: nobody has reviewed, or there was only one candidate. */
export function toExample(observation: Observation, pull: PullRequest): Example | undefined {
  const { logins, hasComments } = observation;
  if (logins.length < 2 || pull.reviews.length === 0) return undefined;
  const comments = [...pull.comments, ...pull.reviewComments];
  const reviewed = logins.map((login) => Number(pull.reviews.some(({ by }) => by === login)));
  const feedback = logins.map((login, person) =>
    hasComments && reviewed[person] ? Math.log1p(comments.filter(({ by }) => by === login).length) : NaN,
  );
  return { ...observation, reviewed, feedback };
}
