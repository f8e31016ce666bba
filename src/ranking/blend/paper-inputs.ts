import type { VertexRole } from "../hypergraph/options.js";
import { roleScores } from "../hypergraph/role-scores.js";
import { TEAM_FEATURE_NAMES, teamFeatures } from "../team-features/features.js";
import type { InputSet, InputSource } from "./input-set.js";

const ROLES: VertexRole[] = ["reviewer", "commenter", "reviewCommenter", "committer", "author"];

/** Each role's score as a share of the shortlist's, since the scores' scale changes with the graph. */
export const HYPERGRAPH_INPUTS: InputSet = {
  inputs: ROLES.map((role) => ({ group: "hypergraph", name: `hypergraph ${role}` })),
  measure({ index, query, shortlist, tallies }: InputSource): number[][] {
    const scores = roleScores(index, query);
    return ROLES.map((role) => {
      const isKnown = tallies.hasComments || (role !== "commenter" && role !== "reviewCommenter");
      const values = shortlist.map((login) => scores.get(login)?.[role] ?? 0);
      const total = values.reduce((sum, value) => sum + value, 1e-6);
      return values.map((value) => (isKnown ? Math.sqrt(value / total) : NaN));
    });
  },
};

const MANY_LINES = 10_000;

/** Each count on a logarithmic scale from none to the shortlist's highest, so that a repository's size drops out. */
export const TEAM_INPUTS: InputSet = {
  inputs: TEAM_FEATURE_NAMES.map((name) => ({ group: "team", name })),
  measure({ index, query, shortlist, tallies }: InputSource): number[][] {
    // Past workloads in other repositories are not kept, so the model could not have learned what they mean.
    const features = teamFeatures(index, { ...query, context: { ...query.context, elsewhere: undefined } }, shortlist);
    const people = shortlist.map((login) => features.get(login)!);
    return TEAM_FEATURE_NAMES.map((name) => {
      // A history made from merged commits has no comments or requests, and shows no review until the merge. Open
      // reviews are unknown there.
      const isKnown = name !== "reviewerWorkload" || tallies.hasComments || tallies.hasRequests;
      const values = people.map((person) => (isKnown ? person[name] : NaN));
      const most = Math.log(1 + Math.max(name === "linesChanged" ? MANY_LINES : 1, ...values.filter(Boolean)));
      // Centred, so that unknown stands halfway even for a feature that no training history has.
      return values.map((value) => (Math.log(1 + value) / most - 0.5) / 2);
    });
  },
};
