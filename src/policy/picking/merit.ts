// How good a choice each person is for one place: likely to answer, adding most to what the reviewers know of the
// files, and asked least. Near equals take turns. `scripts/load-figures.ts` measures a change to these constants.
import { nameKey } from "../../history/people.js";
import { DAY, HOUR } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { Query } from "../../ranking/ranker.js";
import type { Config } from "../config/schema.js";
import { gini } from "../gini.js";
import { NO_WORKLOAD, type Workload } from "../load.js";
import type { Group, NameResolver } from "../name-resolver.js";
import type { Factor } from "../output/pick-reason.js";
import type { Situation } from "../types.js";
import { timeUntilAtWork } from "../working-time.js";
import type { CandidatePool } from "./candidate-pool.js";
import { type FileKnowledge, type KnownFile, knowledgeGains } from "./file-knowledge.js";
import type { Participants } from "./participants.js";

// Merit is measured against knowing all the files best, which is worth a little over 1.
/**
 * For the root of a person's share of the ranker's scores. It counts for more among several reviewers, who can cover the
 * files and the load between them.
 */
const RANK = { alone: 0.45, first: 2, later: 1 };
/** For having been seen here just now, cut by each unanswered request. Without it, knowledge keeps part of its worth. */
const PRESENCE = { worth: 0.08, halfLife: 14 * DAY, unanswered: 1 / 3, knowledgeKept: 1 / 3 };
/** For each file that they would learn and that too few people who are likely to stay know. */
const BACKUP = { worth: 0.07, mostFiles: 20, fewKnowers: 1.5 };
/** The price of carrying the team's mean load, when the load is this uneven. It rises with the square of that. */
const LOAD = { price: 0.27, atGini: 0.28, mostRise: 3 };
/** For being around and yet left out, fading to nothing at this part of the mean load. */
const LEFT_OUT = { worth: 0.4, below: 0.75 };
/** The most that is paid for having been asked a moment ago, and for being off work. Only near equals are this close. */
const TURN = { justAsked: 0.4, offWork: 0.3, longestWait: 8 * HOUR };

/** What one decision knows of the pull request and the people. */
export interface Setting {
  query: Query;
  config: Config;
  situation: Situation;
  candidatePool: CandidatePool;
  resolver: NameResolver;
  participants: Participants;
  knowledge: FileKnowledge;
}

/** A person's merit is their sum. */
export type Merits = Record<Factor, number>;

const NO_MERITS: Merits = { rank: 0, knowledge: 0, activity: 0, backup: 0, load: 0, hours: 0 };

/** The merits of those who are in the running, in the order of `left`. */
export function weigh(
  setting: Setting,
  left: readonly Login[],
  team: ReadonlyMap<Login, number>,
  reviewing: Group,
): Map<Login, Merits> {
  const { config, situation, candidatePool, resolver, participants, knowledge } = setting;
  if (config.spreadLoad === 0) return new Map([[left[0]!, NO_MERITS]]);
  const people = preferring(left, (login) => team.has(login) || participants.hasPart(login));

  const isReviewing = memoised((login) => reviewing.has(nameKey(login)));
  const inRunning = new Set(people);
  const files = knowledge.knownTo((login) => inRunning.has(login) || isReviewing(login));
  const gains = knowledgeGains(files, isReviewing);
  const unbacked = filesToBackUp(setting, files, team, isReviewing);
  const wanted = (situation.goal.kind === "command" && situation.goal.count) || config.count;
  const rankWorth = reviewing.size > 0 ? RANK.later : wanted > 1 ? RANK.first : RANK.alone;
  const priceOf = loadPrices(setting, team);
  const scores = people.map((login) => candidatePool.candidate(login).score);
  const reviewersScores = Array.from(reviewing, (key) => candidatePool.candidate(key).score);
  const totalScore = [...scores, ...reviewersScores].reduce((sum, score) => sum + score, Number.MIN_VALUE);
  // Both are measured from the best placed, so that a quiet month or a weekend counts against nobody.
  const seen = people.map((login) => participants.lastSeen(login));
  const waits = people.map((login) => timeUntilAtWork(situation.at, resolver.settingsOf(login)));
  const [latest, soonest] = [Math.max(0, ...seen), Math.min(...waits)];

  return new Map(
    people.map((login, place) => {
      const presence =
        2 ** ((seen[place]! - latest) / PRESENCE.halfLife) * PRESENCE.unanswered ** participants.unanswered(login);
      const kept = PRESENCE.knowledgeKept + (1 - PRESENCE.knowledgeKept) * presence;
      const gain = gains.get(login) ?? 0;
      const learnt = team.has(login) ? unbacked.filter((path) => !knowledge.knowersOf(path).has(login)).length : 0;
      const merits = {
        rank: rankWorth * Math.sqrt(scores[place]! / totalScore),
        knowledge: gain,
        activity: PRESENCE.worth * presence - (1 - kept) * gain,
        backup: learnt && BACKUP.worth * Math.min(learnt, BACKUP.mostFiles) * kept * participants.steadiness(login),
        load: -config.spreadLoad * priceOf(login, presence),
        hours: -TURN.offWork * Math.min(1, (waits[place]! - soonest) / TURN.longestWait),
      };
      return [login, merits];
    }),
  );
}

/** The files that too few know, where teaching them costs nothing: a reviewer knows them already, or nobody does. */
function filesToBackUp(
  setting: Setting,
  known: readonly KnownFile[],
  team: ReadonlyMap<Login, number>,
  isReviewing: (login: Login) => boolean,
): string[] {
  const { situation, participants, knowledge } = setting;
  const { author } = situation.pull;
  const knowable = new Set(known.flatMap(({ path, knownAs }) => (path === knownAs ? path : [])));
  return knowledge.files.filter((path) => {
    const knowers = [...knowledge.knowersOf(path).keys()];
    if (knowable.has(path) && !knowers.some(isReviewing)) return false;
    const staying = [author, ...knowers.filter((login) => team.has(login) || isReviewing(login))];
    return staying.reduce((sum, login) => sum + participants.steadiness(login), 0) <= BACKUP.fewKnowers;
  });
}

/** Someone outside the team pays as much as its busiest member, so that load never favours them. */
function loadPrices(setting: Setting, team: ReadonlyMap<Login, number>): (login: Login, presence: number) => number {
  const { resolver } = setting;
  // Everyone starts at one request, or the first of a quiet month would look like a flood.
  const loads = new Map(
    Array.from(team, ([login, share]) => [login, 1 + loadOf(setting, login).fadedRequests / share]),
  );
  // A newcomer's small share is a trial, and says nothing of how even the team is.
  const all = [...loads].flatMap(([login, load]) =>
    team.get(login) === (resolver.settingsOf(login).share ?? 1) ? load : [],
  );
  const [mean, highest] = [meanOf(all, (load) => load), Math.max(...all)];
  // Scaled so that one person doing everything is 1, however small the team.
  const unevenness = (gini(all) * all.length) / Math.max(1, all.length - 1);
  const usualRise = Math.min(LOAD.mostRise, (unevenness / LOAD.atGini) ** 2);
  const leastFresh = Math.min(...Array.from(team.keys(), (login) => loadOf(setting, login).freshRequests));
  return (login, presence) => {
    const { fadedRequests, freshRequests } = loadOf(setting, login);
    const part = (loads.get(login) ?? Math.max(highest, 1 + fadedRequests)) / mean;
    // A share in the config is held to firmly, however even the others are.
    const rise = (resolver.settingsOf(login).share ?? 1) === 1 ? usualRise : LOAD.mostRise;
    const leftOut = presence * Math.max(0, 1 - part / LEFT_OUT.below);
    const turn = Math.min(1, Math.max(0, freshRequests - leastFresh));
    return LOAD.price * rise * (part - 1) - LEFT_OUT.worth * leftOut + TURN.justAsked * turn;
  };
}

export function loadOf({ situation }: Setting, login: Login): Workload {
  return situation.workloads.get(login) ?? NO_WORKLOAD;
}

/** Those who pass the test, or everyone if nobody does. */
export function preferring(people: readonly Login[], test: (login: Login) => boolean): readonly Login[] {
  const passing = people.filter(test);
  return passing.length > 0 ? passing : people;
}

export function meanOf<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + measure(item), 0) / Math.max(1, items.length);
}

function memoised(test: (login: Login) => boolean): (login: Login) => boolean {
  const answers = new Map<Login, boolean>();
  return (login) => answers.get(login) ?? answers.set(login, test(login)).get(login)!;
}
