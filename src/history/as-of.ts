import type { Time } from "./time.js";
import type { Activity, PullRequest, Rename, ReviewRequest } from "./types.js";

/**
 * What could be known of a pull request strictly before `moment`.
 * Later files have no time of their own, so they appear only once the pull request has closed. Nor have the line counts,
 * which are hidden until then if anything was pushed later. Title, labels and base branch have no record of their past.
 */
export function pullAsOf(pull: PullRequest, moment: Time): PullRequest {
  const closed = pull.closedAt !== undefined && pull.closedAt < moment;
  const grewLater = pull.laterFiles.length > 0 || pull.commits.some((commit) => commit.at > moment);
  // Every field is named, so a new one cannot reach a replay unconsidered. One shape is also faster to read.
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

/** The same list, if all of it is early enough. */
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

/** Every moment at which something happened to a pull request, from its opening on, in order. */
export function changeTimes(pull: PullRequest): Time[] {
  const times = [pull.createdAt];
  forEachTime(pull, (at) => at > pull.createdAt && times.push(at));
  return times.sort((first, second) => first - second);
}

/** The last of `changeTimes`. */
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
