import { assign } from "../actions/pulls.js";
import { removeRequests, requestOneReview, requestReviews, takesOneReviewer } from "../actions/review-requests.js";
import { hasPermission } from "../http/authorization.js";
import { Refusal } from "../http/reply.js";
import { issueJson, pullJson } from "../payloads/pulls.js";
import { fileJson } from "../payloads/repositories.js";
import { reviewerRole, roleOf } from "../state/access.js";
import { listedFiles } from "../state/git.js";
import type { Pull, Reviewer } from "../state/model.js";
import { fullName, nodeId } from "../state/world.js";
import { created, ok, type RestRequest, type Routes } from "./request.js";

const MAX_REVIEWERS = 15;
const MAX_ASSIGNEES = 10;

/** Undefined stands for a name that nobody has. */
function namedReviewers({ world, caller, body }: RestRequest, pull: Pull): (Reviewer | undefined)[] {
  const { reviewers = [], team_reviewers = [] } = body as Record<string, string[]>;
  const teams = team_reviewers.map((slug) => world.findTeam(`${pull.repository.owner.login}/${slug}`));
  if (teams[0] && !hasPermission(world, caller, "members")) {
    throw new Refusal(422, `Could not resolve to a node with the global id of '${nodeId(teams[0])}'.`);
  }
  return [...reviewers.map((login) => world.findAccount(login)), ...teams];
}

/** One bad name fails the whole request. */
function acceptedReviewers(request: RestRequest, pull: Pull): Reviewer[] {
  const { repository } = pull;
  const named = namedReviewers(request, pull);
  if (named.length > MAX_REVIEWERS) throw new Refusal(422, `No more than ${MAX_REVIEWERS} reviewers can be requested.`);
  if (named.includes(pull.author)) throw new Refusal(422, "Review cannot be requested from pull request author.");
  return named.map((one) => {
    if (one && reviewerRole(one, repository)) return one;
    throw new Refusal(
      422,
      `Reviews may only be requested from collaborators. One or more of the users or teams you specified is not a collaborator of the ${fullName(repository)} repository.`,
    );
  });
}

export const pullRoutes: Routes = {
  "GET /repos/{owner}/{repo}/pulls/{pull_number}": (request) => ok(pullJson(request.world, request.pull())),

  "GET /repos/{owner}/{repo}/pulls/{pull_number}/files": (request) =>
    request.page(listedFiles(request.pull()), fileJson),

  "POST /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers": (request) => {
    const { world, actor, services } = request;
    const pull = request.pull("pull_requests:write");
    const kept = acceptedReviewers(request, pull).filter(
      (one) => one.type === "Team" || !services.faults.omits(one.login),
    );
    (takesOneReviewer(pull.repository) ? requestOneReview : requestReviews)(world, pull, actor, kept);
    return created(pullJson(world, pull));
  },

  "DELETE /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers": (request) => {
    const pull = request.pull("pull_requests:write");
    const named = namedReviewers(request, pull);
    if (!named.every((reviewer) => reviewer !== undefined)) throw new Refusal(422, "Validation Failed");
    removeRequests(request.world, pull, request.actor, named);
    return ok(pullJson(request.world, pull));
  },

  // People who cannot be assigned are ignored without a word.
  "POST /repos/{owner}/{repo}/issues/{issue_number}/assignees": (request) => {
    const { world, actor } = request;
    const pull = request.pull("pull_requests:write");
    for (const login of (request.body.assignees ?? []) as string[]) {
      const user = world.findAccount(login);
      const assignable = user && (user === pull.author || roleOf(user, pull.repository));
      if (assignable && pull.assignees.length < MAX_ASSIGNEES) assign(world, pull, actor, user);
    }
    return created(issueJson(world, pull));
  },
};
