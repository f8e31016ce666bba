// The formula that says how good a choice each person is as the next reviewer:
//
//   √presence × (0.25 + √coverage + 0.3 × need × √rank)
//     + spreadLoad × (0.6 × regular × idle + 0.15 × (1 − load²) − 0.2 × justAsked × √nextRank)
//     − 0.15 × offWork
//
// docs/guide/policy.md explains it with an example. `scripts/load-figures.ts` measures a change to it.
import { sum } from "simple-statistics";
import { nameKey } from "../../history/people.js";
import { HOUR } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Query } from "../../ranking/ranker.js";
import type { Config } from "../config/schema.js";
import { NO_WORKLOAD, type Workload } from "../load.js";
import type { LoginSet, NameResolver } from "../name-resolver.js";
import type { Situation } from "../types.js";
import { timeUntilAtWork } from "../working-time.js";
import type { CandidatePool } from "./candidate-pool.js";
import type { ChangedFiles } from "./changed-files.js";
import type { Participant, Participants } from "./participants.js";

/** What each term is worth, on a scale where being the person who knows all the files best is worth 1. */
export const WEIGHTS: Record<"base" | "coverage" | "rank" | "idle" | "busy" | "turn" | "hours", number> = {
  /** For being present at all. */
  base: 0.25,
  coverage: 1,
  /** For being the ranker's favourite. */
  rank: 0.3,
  /** A bonus for a regular reviewer who gets no requests. It falls to zero at the mean load. */
  idle: 0.6,
  /** The cost of carrying the mean load. Twice that load costs four times as much. */
  busy: 0.15,
  /** The cost of having been asked minutes ago, if the next in turn is ranked as well as the best. */
  turn: 0.2,
  /** The cost of starting work `LONGEST_WAIT` or more after the earliest candidate. */
  hours: 0.15,
};
const LONGEST_WAIT = 8 * HOUR;
/** Everyone starts with this many requests, or the first request of a quiet month would look like a flood. */
const STARTING_REQUESTS = 3;

/** What one decision knows of the pull request and the people. */
export interface Setting {
  query: Query;
  config: Config;
  situation: Situation;
  candidatePool: CandidatePool;
  resolver: NameResolver;
  participants: Participants;
  changedFiles: ChangedFiles;
  /** The people whom the config lists as reviewers. They are regular reviewers, whatever the history says. */
  listed: LoginSet;
}

/** A person's merit is the sum of these parts. `activity` holds all that presence adds or takes away. */
export type Merit = Record<"rank" | "knowledge" | "activity" | "load" | "turn" | "hours", number>;

/** Returns the merit of each of `people` as the next reviewer beside `reviewing`, in the same order. */
export function weigh(setting: Setting, people: readonly Login[], reviewing: LoginSet): Map<Login, Merit> {
  const { config, situation, candidatePool, resolver, changedFiles } = setting;
  // The reviewers count too, so that presence and load mean the same for the first pick and the second.
  const reviewers = Array.from(reviewing, (key) => candidatePool.candidate(key).login);
  const everyone = [...people, ...reviewers];
  const presences = presenceOf(setting, everyone);
  const regulars = regularityOf(setting, everyone);
  const meanLoad = weightedMean(regulars, (login) => loadForShare(setting, login));
  const scoreOf = (login: Login): number => candidatePool.candidate(login).score;
  const ranks = relativeToBest(people, scoreOf);
  // Rank counts for more beside reviewers whom the ranker did not expect, and for less beside its favourite.
  const allScores = sum(everyone.map(scoreOf));
  const need = (reviewers.length + 1) * (allScores > 0 ? sum(people.map(scoreOf)) / allScores : 1);
  const coverages = changedFiles.coverageGains(new Set(everyone), (login) => reviewing.has(nameKey(login)));
  // These two are measured from the best placed, so that a rush or a weekend counts against nobody.
  const justAsked = aboveLeast(people.map((login) => loadOf(setting, login).freshRequests));
  const waits = aboveLeast(people.map((login) => timeUntilAtWork(situation.at, resolver.settingsOf(login))));
  // A turn is given up only as far as someone who was not just asked ranks as well.
  const nextRank = people.reduce((best, login, seat) => Math.max(best, ranks.get(login)! * (1 - justAsked[seat]!)), 0);

  return new Map(
    people.map((login, position) => {
      const rank = WEIGHTS.rank * need * Math.sqrt(ranks.get(login)!);
      const knowledge = WEIGHTS.coverage * Math.sqrt(coverages.get(login) ?? 0);
      const load = (loadForShare(setting, login) + STARTING_REQUESTS) / (meanLoad + STARTING_REQUESTS);
      const idle = regulars.get(login)! * Math.max(0, 1 - load);
      // The further a configured share is from 1, the more firmly it is held to.
      const { share = 1 } = resolver.settingsOf(login);
      const firmness = config.spreadLoad * Math.max(share, 1 / share) ** 2;
      const merit = {
        rank,
        knowledge,
        activity: Math.sqrt(presences.get(login)!) * (WEIGHTS.base + knowledge + rank) - knowledge - rank,
        load: firmness * (WEIGHTS.idle * idle + WEIGHTS.busy * (1 - load ** 2)),
        turn: -config.spreadLoad * WEIGHTS.turn * Math.min(1, justAsked[position]!) * Math.sqrt(nextRank),
        hours: -WEIGHTS.hours * Math.min(1, waits[position]! / LONGEST_WAIT),
      };
      return [login, merit];
    }),
  );
}

/** Returns how likely each person is to be there and answer, from 0 to 1. */
export function presenceOf(setting: Setting, people: readonly Login[]): Map<Login, number> {
  return standingOf(setting, people, ({ attendance }) => attendance);
}

/** Returns how far each person is one of the regular reviewers, over whom load is spread, from 0 to 1. */
export function regularityOf(setting: Setting, people: readonly Login[]): Map<Login, number> {
  return standingOf(setting, people, ({ regularity }) => regularity);
}

/** People whom the config lists stand as high as the best. Unanswered requests count against everyone. */
function standingOf(
  { participants, listed }: Setting,
  people: readonly Login[],
  measure: (participant: Participant) => number,
): Map<Login, number> {
  const standings = relativeToBest(people, (login) => measure(participants.get(login)));
  for (const [login, value] of standings) {
    standings.set(login, (listed.has(nameKey(login)) ? 1 : value) * participants.get(login).responsiveness);
  }
  return standings;
}

export function loadOf({ situation }: Setting, login: Login): Workload {
  return situation.workloads.get(login) ?? NO_WORKLOAD;
}

/** Returns a person's faded requests, divided by their configured share: at `share: 0.5`, each counts double. */
export function loadForShare(setting: Setting, login: Login): number {
  return loadOf(setting, login).fadedRequests / (setting.resolver.settingsOf(login).share ?? 1);
}

/**
 * Returns 0 if there are no people. The top weight is capped at the second weight, or at half the sum of the others if
 * that is more. So weights of 1, 0.2 and 0.1 count as 0.2, 0.2 and 0.1.
 * Without that cap, someone who gets every request would be the only regular reviewer, and would always look average.
 */
export function weightedMean(weights: ReadonlyMap<Login, number>, measure: (login: Login) => number): number {
  const [, ...others] = [...weights.values()].sort((first, second) => second - first);
  const cap = Math.max(others[0] ?? 0, sum(others) / 2) || Infinity;
  let [weighted, total] = [0, 0];
  for (const [login, weight] of weights) {
    const capped = Math.min(weight, cap);
    weighted += capped * measure(login);
    total += capped;
  }
  return total > 0 ? weighted / total : 0;
}

/** The best person gets 1, so that a quiet repository counts against nobody. If all have 0, all get 1. */
function relativeToBest(people: readonly Login[], measure: (login: Login) => number): Map<Login, number> {
  const best = people.reduce((most, login) => Math.max(most, measure(login)), 0);
  return new Map(people.map((login) => [login, best > 0 ? measure(login) / best : 1]));
}

function aboveLeast(values: readonly number[]): number[] {
  const least = values.reduce((lowest, value) => Math.min(lowest, value), Infinity);
  return values.map((value) => value - least);
}
