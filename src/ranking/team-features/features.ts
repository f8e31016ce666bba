// This folder measures the twelve features of "Team-related Features in Code Review Prediction Models": who owns the
// code, who is busy, and who works with the author. They are inputs of the default ranker. The paper's own models are
// in papers/team-features/, and docs/methods/team-features.md defines each feature.
import { linesCommitted } from "../../history/lines-changed.js";
import { presentAndFormerPaths } from "../../history/paths.js";
import type { Login } from "../../history/types.js";
import type { HistoryIndex } from "../history-index.js";
import type { Query } from "../ranker.js";
import { sameLocationAsAuthor } from "./locations.js";
import { mainModule } from "./modules.js";
import { openPullsOf } from "./open-pulls.js";
import { FileOwnership, Ownership } from "./ownership.js";
import { authorTeam } from "./teams.js";

export const TEAM_FEATURE_NAMES = [
  "fileReviewer",
  "fileAuthor",
  "moduleReviewer",
  "moduleAuthor",
  "isMaintainer",
  "authorWorkload",
  "reviewerWorkload",
  "sameTeam",
  "sameLocation",
  "teamReviewer",
  "teamAuthor",
  "linesChanged",
] as const;

export type TeamFeatureName = (typeof TEAM_FEATURE_NAMES)[number];

/** Counts, or 1 and 0 for yes and no. NaN means unknown. */
export type TeamFeatures = Record<TeamFeatureName, number>;

/** The team paper's features of each person, counted over the pull requests opened in the year before the query. */
export function teamFeatures(index: HistoryIndex, query: Query, logins: Iterable<Login>): Map<Login, TeamFeatures> {
  const { pull, context } = query;
  const ownership = index.view(Ownership).moveTo(query);
  // A renamed file's past is under its old name.
  const paths = new Set(presentAndFormerPaths(pull));
  const files = index.view(FileOwnership).moveTo(query);
  const fileReviewers = files.reviewers.sum(paths);
  const fileAuthors = files.authors.sum(paths);
  const change = mainModule(pull.files, context.moduleOf);
  const maintainers = ownership.maintainersOf(change, context);
  const team = authorTeam(index, query);
  const teamModules = team ? ownership.modulesOf(team.members, context.ownersOf) : [];
  const teamReviewers = ownership.moduleReviewers.sum(teamModules);
  const teamAuthors = ownership.moduleAuthors.sum(teamModules);
  const openPulls = openPullsOf(index, query);
  const sameLocation = sameLocationAsAuthor(index, query);
  const lines = linesCommitted(pull);

  const features = new Map<Login, TeamFeatures>();
  for (const login of logins) {
    const open = openPulls(login);
    features.set(login, {
      fileReviewer: change ? (fileReviewers.get(login) ?? 0) : NaN,
      fileAuthor: change ? (fileAuthors.get(login) ?? 0) : NaN,
      moduleReviewer: change ? ownership.moduleReviewers.count(change.module, login) : NaN,
      moduleAuthor: change ? ownership.moduleAuthors.count(change.module, login) : NaN,
      isMaintainer: maintainers ? Number(maintainers.has(login)) : NaN,
      authorWorkload: open.authored,
      reviewerWorkload: open.reviewing,
      sameTeam: team?.knows(login) ? Number(team.members.has(login)) : NaN,
      sameLocation: sameLocation(login),
      teamReviewer: team ? (teamReviewers.get(login) ?? 0) : NaN,
      teamAuthor: team ? (teamAuthors.get(login) ?? 0) : NaN,
      linesChanged: lines,
    });
  }
  return features;
}
