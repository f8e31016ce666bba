import { setTimeout as sleep } from "node:timers/promises";
import { accountJson, teamJson } from "../payloads/accounts.js";
import { teamMembers } from "../state/access.js";
import { requiredTeamsOf } from "../state/branch-rules.js";
import { codeOwnersOf } from "../state/code-owners.js";
import type { Account, Json, Pull, Repository, Reviewer, Team } from "../state/model.js";
import { required, reviewerName, type World } from "../state/world.js";
import { emitForPull } from "../webhooks/emit.js";
import { notify } from "./notify.js";
import { record } from "./pulls.js";

const AUTO_ASSIGNMENT_DELAY = 20;

/** Takes a login or `organisation/team`. */
export function reviewerNamed(world: World, name: string): Reviewer {
  return name.includes("/") ? required(world.findTeam(name), `team ${name}`) : world.user(name);
}

function reviewerField(world: World, reviewer: Reviewer): Json {
  return reviewer.type === "Team"
    ? { requested_team: teamJson(world, reviewer) }
    : { requested_reviewer: accountJson(world, reviewer) };
}

/** Returns those who were not yet requested, for `announceRequests`. */
export function addRequests(
  world: World,
  pull: Pull,
  actor: Account,
  reviewers: Reviewer[],
  asCodeOwner = false,
): Reviewer[] {
  const added = [...new Set(reviewers)].filter((one) => !pull.requests.some(({ reviewer }) => reviewer === one));
  for (const reviewer of added) {
    pull.requests.push({ id: world.nextContentId(), reviewer, asCodeOwner });
    record(world, pull, actor, { kind: "ReviewRequestedEvent", reviewer });
    notify(world, "review_request", pull, actor, reviewerName(reviewer));
  }
  return added;
}

export function announceRequests(world: World, pull: Pull, actor: Account, reviewers: Reviewer[]): void {
  for (const reviewer of reviewers) {
    emitForPull(world, "pull_request.review_requested", pull, actor, () => reviewerField(world, reviewer));
  }
  for (const team of reviewers.filter((reviewer) => reviewer.type === "Team")) {
    const swap = (): void => autoAssign(world, pull, actor, team);
    if (team.autoAssignment?.when === "after") world.deliveries.track(sleep(AUTO_ASSIGNMENT_DELAY).then(swap));
    else if (team.autoAssignment) swap();
  }
}

/** Members take the team's place in turn, in the name of whoever requested it. With nobody to give, the team stays. */
function autoAssign(world: World, pull: Pull, actor: Account, team: Team): void {
  const assignment = team.autoAssignment!;
  const members = teamMembers(team).filter((member) => member !== pull.author);
  const count = Math.min(assignment.count, members.length);
  if (count === 0) return;
  const chosen = Array.from({ length: count }, () => members[assignment.turn++ % members.length]!);
  requestReviews(world, pull, actor, chosen);
  removeRequests(world, pull, actor, [team]);
}

export function takesOneReviewer(repository: Repository): boolean {
  return repository.isPrivate && repository.extraReviewers !== undefined;
}

/** As the API does it on the Free plan: no teams, and one person at a time. */
export function requestOneReview(world: World, pull: Pull, actor: Account, reviewers: Reviewer[]): void {
  const people = reviewers.filter((reviewer) => reviewer.type !== "Team");
  const standing = pull.requests.map(({ reviewer }) => reviewer);
  const kept = pull.repository.extraReviewers === "dropped" ? [...standing, ...people][0] : people.at(-1);
  if (!kept) return;
  removeRequests(
    world,
    pull,
    actor,
    standing.filter((reviewer) => reviewer !== kept),
  );
  requestReviews(world, pull, actor, [kept]);
}

export function requestReviews(world: World, pull: Pull, actor: Account, reviewers: Reviewer[]): void {
  announceRequests(world, pull, actor, addRequests(world, pull, actor, reviewers));
}

export function clearRequest(pull: Pull, reviewer: Reviewer): boolean {
  const count = pull.requests.length;
  pull.requests = pull.requests.filter((request) => request.reviewer !== reviewer);
  return pull.requests.length < count;
}

export function removeRequests(world: World, pull: Pull, actor: Account, reviewers: Reviewer[]): void {
  for (const reviewer of reviewers) {
    if (!clearRequest(pull, reviewer)) continue;
    record(world, pull, actor, { kind: "ReviewRequestRemovedEvent", reviewer });
    emitForPull(world, "pull_request.review_request_removed", pull, actor, () => reviewerField(world, reviewer));
  }
}

/** GitHub's own requests, for CODEOWNERS and rulesets: in the name of whoever caused them, and once for each. */
export function requestCodeOwners(world: World, pull: Pull, actor: Account): void {
  const request = (): void => {
    if (pull.draft || pull.closedAt !== undefined || takesOneReviewer(pull.repository)) return;
    const asked = pull.timeline.flatMap((event) => (event.kind === "ReviewRequestedEvent" ? event.reviewer : []));
    const owners = codeOwnersOf(world, pull).filter((owner) => !asked.includes(owner));
    announceRequests(world, pull, actor, addRequests(world, pull, actor, owners, true));
    const teams = requiredTeamsOf(pull).filter((team) => !asked.includes(team) && !owners.includes(team));
    requestReviews(world, pull, actor, teams);
  };
  if (world.codeOwnersDelay > 0) world.deliveries.track(sleep(world.codeOwnersDelay).then(request));
  else request();
}
