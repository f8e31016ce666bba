import type { Time } from "./time.js";
import type { Activity, PullRequest, Rename, ReviewRequest } from "./types.js";

/**
 * Returns the pull request as it could be known strictly before `moment`.
 *
 * `laterFiles` have no time of their own, so they appear only once the pull request has closed. The same goes for the
 * line counts, if anything was pushed after `moment`. The title, labels and base branch are always the latest ones,
 * since their past is not recorded.
 */
export function pullAsOf(pull: PullRequest, moment: Time): PullRequest {
  const closed = pull.closedAt !== undefined && pull.closedAt < moment;
  const grewLater = pull.laterFiles.length > 0 || pull.commits.some((commit) => commit.at > moment);
  // Every field is named, so that a new one cannot leak the future into a replay unnoticed. One shape also reads
  // faster.
  return {
    number: pull.number,
    author: pull.author,
    createdAt: pull.createdAt,
    files: pull.files,
    title: pull.title,
    labels: pull.labels,
    baseBranch: pull.baseBranch,
    stackBase: pull.stackBase,
    reverts: pull.reverts,
    draft: pull.draft,
    people: pull.people,
    namedPeople: pull.namedPeople,
    lines: closed || !grewLater ? pull.lines : undefined,
    fileLines: closed || !grewLater ? pull.fileLines : undefined,
    laterFiles: closed ? pull.laterFiles : [],
    renames: closed ? pull.renames : renamesAtOpening(pull),
    commits: before(moment, pull.commits),
    reviews: before(moment, pull.reviews),
    comments: before(moment, pull.comments),
    reviewComments: before(moment, pull.reviewComments),
    requests: pull.requests && requestsAsOf(pull.requests, moment),
    closedAt: closed ? pull.closedAt : undefined,
    merged: closed ? pull.merged : undefined,
    mergedBy: closed ? pull.mergedBy : undefined,
  } satisfies Record<keyof PullRequest, unknown>;
}

/** Returns the events before `moment`. If that is all of them, it returns the same array. */
function before<Event extends Activity>(moment: Time, events: Event[]): Event[] {
  for (const { at } of events) if (at >= moment) return events.filter((event) => event.at < moment);
  return events;
}

function requestsAsOf(requests: ReviewRequest[], moment: Time): ReviewRequest[] {
  return before(moment, requests).map((request) => {
    if (request.removedAt === undefined || request.removedAt < moment) return request;
    const { removedAt: _, ...standing } = request;
    return standing;
  });
}

function renamesAtOpening({ renames, laterFiles }: PullRequest): Rename[] | undefined {
  if (!renames || laterFiles.length === 0) return renames;
  const later = new Set(laterFiles);
  return renames.filter(({ to }) => !later.has(to));
}

/** Returns every moment at which something happened to a pull request, oldest first, starting with its opening. */
export function changeTimes(pull: PullRequest): Time[] {
  const times = [pull.createdAt];
  forEachTime(pull, (at) => at > pull.createdAt && times.push(at));
  return times.sort((first, second) => first - second);
}

/** Returns the last of `changeTimes`, without building the list. */
export function lastChangeAt(pull: PullRequest): Time {
  let last = pull.createdAt;
  forEachTime(pull, (at) => {
    if (at > last) last = at;
  });
  return last;
}

function forEachTime(pull: PullRequest, visit: (at: Time) => void): void {
  for (const events of [pull.commits, pull.reviews, pull.comments, pull.reviewComments]) {
    for (const { at } of events) visit(at);
  }
  for (const { at, removedAt } of pull.requests ?? []) {
    visit(at);
    if (removedAt !== undefined) visit(removedAt);
  }
  if (pull.closedAt !== undefined) visit(pull.closedAt);
}
