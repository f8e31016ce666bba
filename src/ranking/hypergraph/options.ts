/** The roles whose scores make up a candidate's. Authorship is always in the graph, but earns no score. */
export const SCORED_ROLES = ["reviewer", "committer", "reviewCommenter", "commenter"] as const;

export type ScoredRole = (typeof SCORED_ROLES)[number];
export type VertexRole = "author" | ScoredRole;

export interface HypergraphOptions {
  /** μ: how far relevance spreads from the pull request, from 0 to just under 1. */
  mu: number;
  /** K: the number of similar pull requests that each is linked to. */
  neighbours: number;
  /** α: what each further event of a person on one pull request counts for, as a fraction of the one before. */
  alpha: number;
  roleWeights: Record<ScoredRole, number>;
  /** The roles that get hyperedges, besides the author. */
  relations: readonly ScoredRole[];
  /** The solver stops at this relative residual. */
  tolerance: number;
  /**
   * A live query reads this many of the last year's newest pull requests, which bounds its cost in a busy repository.
   * Pull requests that are similar to the query are read as well.
   */
  newestPulls: number;
  /** Scores are raised to this power. That keeps their order, and gives each person about their real share of reviews. */
  sharpness: number;
}

export const PAPER_OPTIONS: HypergraphOptions = {
  mu: 0.9,
  neighbours: 10,
  alpha: 0.8,
  roleWeights: { reviewer: 4, committer: 3, reviewCommenter: 1, commenter: 1 },
  relations: SCORED_ROLES,
  tolerance: 1e-4,
  newestPulls: Infinity,
  sharpness: 3,
};

/** At this tolerance, people with close scores come out in the closed form's order. */
export const LIVE_OPTIONS: HypergraphOptions = {
  ...PAPER_OPTIONS,
  mu: 0.6,
  alpha: 0.6,
  tolerance: 1e-6,
  newestPulls: 200,
  sharpness: 1.5,
};
