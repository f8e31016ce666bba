import type { Span } from "../../../history/time.js";
import type { Login, PullRequest } from "../../../history/types.js";
import { PAPER_OPTIONS } from "../../../ranking/hypergraph/options.js";
import { personWeights } from "../../../ranking/hypergraph/role-weights.js";
import { paperRecency } from "../recency.js";
import { credit, heaviestFirst, scoreByPlace } from "./baseline.js";

const ENOUGH_PEOPLE = 10;

/**
 * CN (Yu, Wang, Yin and Wang, 2016). Edges lead from each author to those who reviewed their work, and people rank in
 * the order that a breadth-first search from the author meets them, heaviest edge first. The best connected reviewers
 * fill what is left, which for a newcomer is everything.
 */
export function commentNetwork(pull: PullRequest, past: readonly PullRequest[], window: Span): Map<Login, number> {
  const met = new Set([pull.author]);
  // The loop also visits the people that it adds.
  for (const author of met) {
    if (met.size > ENOUGH_PEOPLE) break;
    for (const login of heaviestFirst(edgesFrom(author, past, window))) met.add(login);
  }
  if (met.size <= ENOUGH_PEOPLE) for (const login of heaviestFirst(authorsReviewed(past))) met.add(login);
  return scoreByPlace([...met].slice(1));
}

function edgesFrom(author: Login, past: readonly PullRequest[], window: Span): Map<Login, number> {
  const edges = new Map<Login, number>();
  for (const pull of past) {
    if (pull.author !== author) continue;
    const weights = personWeights(pull, "reviewer", PAPER_OPTIONS.alpha, (at) => paperRecency(window, at));
    for (const [login, weight] of weights) credit(edges, login, weight);
  }
  return edges;
}

function authorsReviewed(past: readonly PullRequest[]): Map<Login, number> {
  const authors = new Map<Login, Set<Login>>();
  for (const { author, reviews } of past) {
    for (const { by } of reviews) authors.set(by, (authors.get(by) ?? new Set<Login>()).add(author));
  }
  return new Map(Array.from(authors, ([login, reviewed]) => [login, reviewed.size]));
}
