/**
 * The bot folder is the GitHub App: server/ takes deliveries, jobs/ does the work, caches/ saves calls to GitHub,
 * setup/ registers the app and doctor/ checks it.
 *
 * This file is the Probot app, which says what each event leads to. A handler only stores jobs and never calls GitHub,
 * so that the delivery is answered at once and the work survives a crash. `jobs/lanes.ts` names the function that runs
 * each job.
 */
import type { Probot } from "probot";
import { commandIn } from "../engine/syntax/parse.js";
import {
  type CommentEvent,
  type DiscussionEvent,
  inPull,
  readComment,
  readCommentText,
  readPush,
  readReview,
} from "../github/webhook-events.js";
import { BULK_FILE_COUNT } from "../history/clean.js";
import { isApp, isPerson } from "../history/people.js";
import type { DirectoryPart } from "../store/installations.js";
import type { JobSpec } from "../store/queue/jobs.js";
import { job, later } from "./job-catalogue.js";
import type { Pacing } from "./pacing.js";

/** What `server/webhook.ts` gives the app. */
export interface Intake {
  /** Commits the jobs that a delivery leads to. */
  store(context: { id: string; payload: object }, ...jobs: JobSpec[]): Promise<void>;
  pacing: Pacing;
}

export default function reviewgraph(app: Probot, { store, pacing }: Intake): void {
  app.on(["pull_request.opened", "pull_request.reopened", "pull_request.ready_for_review"], (context) => {
    const { action, pull_request: pull } = context.payload;
    const invitation = { invitedAt: Date.parse(pull.updated_at), newCommits: action === "opened" };
    return store(context, later(job("pull", { ...inPull(context.payload), ...invitation }), pacing.openingWait));
  });

  app.on("pull_request.synchronize", (context) =>
    store(context, job("pull", { ...inPull(context.payload), newCommits: true })),
  );

  app.on("pull_request.review_requested", (context) => {
    const { payload } = context;
    const byApp = payload.sender.type === "Bot" && "requested_reviewer" in payload;
    const requestedByApp = byApp ? payload.requested_reviewer?.id : undefined;
    return store(context, job("pull", { ...inPull(payload), requestedByApp }));
  });

  app.on(
    [
      "pull_request.closed",
      "pull_request.converted_to_draft",
      "pull_request.edited",
      "pull_request.enqueued",
      "pull_request.dequeued",
      "pull_request.labeled",
      "pull_request.unlabeled",
      "pull_request.review_request_removed",
      "pull_request_review.dismissed",
    ],
    (context) => store(context, job("pull", inPull(context.payload))),
  );

  app.on("pull_request_review.submitted", (context) => store(context, ...activityJobs(readReview(context.payload))));

  app.on(["pull_request_review_comment.created", "pull_request_review_comment.deleted"], (context) =>
    store(context, ...activityJobs(readComment(context.payload))),
  );

  app.on("issue_comment", (context) => {
    const { payload } = context;
    if (!payload.issue.pull_request || payload.comment.user?.type === "Bot") return;
    return store(context, ...activityJobs(readComment(payload)), ...commandJobs(readCommentText(payload)));
  });

  app.on("push", (context) => {
    const push = readPush(context.payload);
    if (!push) return;
    const commits = push.commits.filter(({ by, paths }) => isPerson(by) && paths.length < BULK_FILE_COUNT);
    return store(context, job("push", { ...push, commits }));
  });

  app.on(["installation", "installation_repositories", "repository"], (context) =>
    store(context, job("installation", { installationId: context.payload.installation!.id })),
  );

  app.on("member", (context) =>
    store(context, directoryJob(context.payload, `repository:${context.payload.repository.id}`)),
  );

  app.on("membership", (context) => store(context, directoryJob(context.payload, teamPart(context.payload.team))));

  app.on("team", (context) => {
    const { payload } = context;
    const isAboutAccess =
      payload.action === "edited" ? payload.changes.repository : payload.action.endsWith("_repository");
    return store(context, directoryJob(payload, isAboutAccess ? teamPart(payload.team) : "teams"));
  });

  app.on(["organization.member_added", "organization.member_removed"], (context) => {
    const { user } = context.payload.membership;
    return store(context, directoryJob(context.payload, user ? `member:${user.id}` : "members"));
  });

  app.on("organization.renamed", (context) =>
    store(context, job("installation", { installationId: context.payload.installation!.id })),
  );
}

function directoryJob({ installation }: { installation?: { id: number } }, part: DirectoryPart): JobSpec {
  return job("directory", { installationId: installation!.id, part });
}

/** A team that is being deleted comes without its slug. */
function teamPart(team: { slug?: string } | null): DirectoryPart {
  return team?.slug ? `team:${team.slug}` : "teams";
}

function activityJobs(event: DiscussionEvent | undefined): JobSpec[] {
  return event && !isApp(event.person.login) ? [job("activity", event)] : [];
}

function commandJobs(comment: CommentEvent | undefined): JobSpec[] {
  const command = comment && commandIn(comment);
  if (!command) return [];
  const { text: _text, textBeforeEdit: _textBeforeEdit, ...where } = comment;
  return [job("command", { ...where, command })];
}
