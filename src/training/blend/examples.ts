import type { Matrix } from "ml-matrix";
import type { Time } from "../../history/time.js";
import type { Login, PullRequest } from "../../history/types.js";
import type { Field } from "../../ranking/blend/inputs.js";
import { prepare } from "../../ranking/blend/network.js";
import { participationIn } from "../../ranking/blend/participation.js";
import type { Query } from "../../ranking/ranker.js";

/** Few reviews come from further down the shortlist, so learning leaves those people out to save time. */
const PEOPLE_STUDIED = 16;

/** A shortlist as it stood when its pull request opened. */
export interface Question {
  number: number;
  at: Time;
  logins: Login[];
  prepared: Matrix;
  reviewersPerPull: number;
}

/** A question with what each person then did. */
export interface Example extends Question {
  /** 0 or 1. */
  reviewed: number[];
  /** The logarithm of each person's comment count, which matters only if they reviewed. */
  feedback: number[];
}

export function toQuestion({ pull, at }: Query, field: Field, centre: number[]): Question {
  const logins = field.shortlist.slice(0, PEOPLE_STUDIED);
  const prepared = prepare(field.inputs, centre, logins.length);
  return { number: pull.number, at, logins, prepared, reviewersPerPull: field.reviewersPerPull };
}

/** Undefined while there is nothing to learn: nobody has reviewed, or there was no choice. */
export function toExample(question: Question, outcome: PullRequest): Example | undefined {
  const { logins } = question;
  if (logins.length < 2 || outcome.reviews.length === 0) return undefined;
  const parts = new Map(participationIn(outcome).map((part) => [part.login, part]));
  return {
    ...question,
    reviewed: logins.map((login) => Number(parts.get(login)?.reviewedAt !== undefined)),
    feedback: logins.map((login) => Math.log1p(parts.get(login)?.comments ?? 0)),
  };
}
