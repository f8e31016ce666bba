import { isPersonIn } from "../../history/people.js";
import { DAY, type Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import { bestFirst, type Candidate, type Query } from "../ranker.js";
import { ACTIVITY_INPUTS } from "./activity-inputs.js";
import { CONTEXT_INPUTS } from "./context-inputs.js";
import type { Input } from "./input-set.js";
import { HYPERGRAPH_INPUTS, TEAM_INPUTS } from "./paper-inputs.js";
import { PullCatalogue } from "./pull-catalogue.js";
import { SHARE_INPUTS } from "./share-inputs.js";
import { ROLE, Tallies, TOTAL } from "./tallies.js";
import { WEIGHTING } from "./weightings.js";

const SHORTLIST = 20;
/** The weightings that choose the shortlist. `overall` counts twice. */
const SCREENING = (["overall", "overall", "anyMonths", "anyDays", "writerWeeks", "filesMonths"] as const).map(
  (name) => WEIGHTING[name],
);
/**
 * What commenting or writing counts for in the shortlist, against 1 for reviewing. It lets in people who have yet to
 * review.
 */
const LESSER_SIGN = 0.2;

const REQUESTS_READ = 40;
const REQUEST_HALF_LIFE = 30 * DAY;
/** Everyone starts as if they had answered this many requests, so that one ignored request costs little. */
const BENEFIT_OF_DOUBT = 3;

const INPUT_SETS = [SHARE_INPUTS, ACTIVITY_INPUTS, CONTEXT_INPUTS, HYPERGRAPH_INPUTS, TEAM_INPUTS];

export const INPUTS: Input[] = INPUT_SETS.flatMap(({ inputs }) => inputs);

/** The people whom history connects with a pull request, and the network's inputs for the closest of them. */
export interface FeatureMatrix {
  shortlist: Login[];
  /** A row for each input, with a value for each person on the shortlist. */
  inputs: number[][];
  /** For each person on the shortlist. */
  responsiveness: number[];
  /** Those who missed the shortlist, closest first. */
  others: Candidate[];
  /** The number of reviewed pull requests, each faded by its age. */
  recentlyReviewed: number;
  /** How many people review a pull request like this one. */
  reviewersPerPull: number;
  hasComments: boolean;
}

export function measureFeatures(index: HistoryIndex, query: Query): FeatureMatrix {
  const catalogue = index.view(PullCatalogue).moveTo(query);
  const tallies = new Tallies(catalogue, query);
  const screened = screen(tallies, query);
  const closest = screened.slice(0, SHORTLIST);
  const shortlist = closest.map(({ login }) => login);
  const source = { index, query, catalogue, tallies, shortlist, rows: closest.map(({ row }) => row) };
  return {
    shortlist,
    inputs: INPUT_SETS.flatMap((set) => set.measure(source)),
    responsiveness: shortlist.map((login) => responsivenessOf(catalogue, login, query.at)),
    others: screened.slice(SHORTLIST),
    recentlyReviewed: tallies.total(TOTAL.reviewed, WEIGHTING.anyMonths),
    reviewersPerPull: tallies.reviewersPerPull(WEIGHTING.overall),
    hasComments: tallies.hasComments,
  };
}

/**
 * Returns everyone who took part in a neighbour, closest first, by a quick score that decides whom the network sees.
 */
function screen(tallies: Tallies, { pull, context }: Query): (Candidate & { row: number })[] {
  const people: (Candidate & { row: number })[] = [];
  tallies.people.forEach(({ login, isHuman }, row) => {
    let score = 0;
    for (const weighting of SCREENING) {
      const lesser =
        tallies.sum(row, ROLE.commented, weighting) +
        tallies.sum(row, ROLE.wrote, weighting) +
        2 * tallies.sum(row, ROLE.awaited, weighting);
      const signs = tallies.sum(row, ROLE.reviewed, weighting) + LESSER_SIGN * lesser;
      score += signs / (tallies.total(TOTAL.all, weighting) + 0.25);
    }
    if (score > 0 && login !== pull.author && (isHuman || isPersonIn(context, login)))
      people.push({ login, score, row });
  });
  return people.sort(bestFirst);
}

/** Returns a factor for a person's score. It is 1, or less if they have ignored recent review requests. */
export function responsivenessOf(catalogue: PullCatalogue, login: Login, at: Time): number {
  const requests = catalogue.latestRequests(login, REQUESTS_READ);
  let answered = BENEFIT_OF_DOUBT;
  let ignored = 0;
  for (const request of requests) {
    const weight = Math.exp((-Math.LN2 * Math.max(0, at - request.askedAt)) / REQUEST_HALF_LIFE);
    if (request.answered) answered += weight;
    else if (request.ignoredRequestBy(at)) ignored += weight;
  }
  // The network has already seen that those reviews never came. The square root keeps that from counting twice in full.
  return Math.sqrt(answered / (answered + ignored));
}
