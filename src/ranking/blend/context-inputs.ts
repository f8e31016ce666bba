import { isPerson } from "../../history/people.js";
import { DAY, HOUR } from "../../history/time.js";
import type { InputSet, InputSource } from "./input-set.js";
import { openingCommits } from "./traits.js";
import { WEIGHTING } from "./weightings.js";

const FACTS: Record<string, (source: InputSource) => number> = {
  files: ({ query }) => Math.log1p(Math.min(query.pull.files.length, 200)) / 4,
  commits: ({ query }) => Math.log(openingCommits(query.pull).length || NaN) / 3,
  "commit age": ({ query: { pull } }) =>
    Math.log1p((pull.createdAt - (openingCommits(pull).at(-1)?.at ?? NaN)) / HOUR) / 6,
  "opened by a bot": ({ query }) => Number(!isPerson(query.pull.author)) / 2,
  // The weekend is taken to run from Friday 18:00 to Sunday 18:00 UTC. The epoch fell on a Thursday.
  weekend: ({ query }) => Number((Math.floor((query.at + 6 * HOUR) / DAY) + 5) % 7 < 2) / 2,
  "comments are known": ({ tallies }) => Number(tallies.hasComments) / 2,
  "requests are known": ({ tallies }) => Number(tallies.hasRequests) / 2,
  "reviewers per pull request": ({ tallies }) => Math.log(tallies.reviewersPerPull(WEIGHTING.overall)) / 2,
};

/**
 * Facts about the pull request itself, which are the same for every candidate. They tell the network which other inputs
 * to trust.
 */
export const CONTEXT_INPUTS: InputSet = {
  inputs: Object.keys(FACTS).map((name) => ({ group: "context", name })),
  measure: (source) => Object.values(FACTS).map((fact) => new Array<number>(source.rows.length).fill(fact(source))),
};
