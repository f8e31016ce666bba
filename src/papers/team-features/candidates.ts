import { isPersonIn } from "../../history/people.js";
import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../../ranking/history-index.js";
import type { Query } from "../../ranking/ranker.js";
import { TEAM_FEATURE_NAMES, teamFeatures } from "../../ranking/team-features/features.js";
import { mainModule } from "../../ranking/team-features/modules.js";
import { FileOwnership, Ownership } from "../../ranking/team-features/ownership.js";
import { authorTeam } from "../../ranking/team-features/teams.js";

const MAX_GENERAL_REVIEWERS = 100;

/** What the models see of one pull request. */
export interface CandidateRows {
  logins: Login[];
  /** One for each login: log(1 + value) of every feature, in the order of `TEAM_FEATURE_NAMES`. */
  rows: number[][];
}

export function candidateRows(index: HistoryIndex, query: Query): CandidateRows {
  const features = teamFeatures(index, query, candidates(index, query));
  return {
    logins: [...features.keys()],
    rows: Array.from(features.values(), (values) => TEAM_FEATURE_NAMES.map((name) => Math.log1p(values[name]))),
  };
}

/**
 * Returns the people to consider. The paper considers all of a company's staff, but a public repository has no such
 * list.
 */
function candidates(index: HistoryIndex, query: Query): Login[] {
  const { pull, context } = query;
  const ownership = index.view(Ownership).moveTo(query);
  const files = index.view(FileOwnership).moveTo(query);
  const change = mainModule(pull.files, context.moduleOf);
  const people = new Set([
    ...ownership.busiestReviewers(MAX_GENERAL_REVIEWERS),
    ...(change ? ownership.moduleReviewers.row(change.module).keys() : []),
    ...files.authors.sum(pull.files).keys(),
    ...(ownership.maintainersOf(change, context) ?? []),
    ...(authorTeam(index, query)?.members ?? []),
    ...(context.pathCommits ?? []).map((commit) => commit.by),
  ]);
  return [...people].filter((login) => login !== pull.author && isPersonIn(context, login)).sort();
}
