import type { Time } from "./time.js";
import type { Activity, PullRequest, Rename } from "./types.js";

/**
 * What could be known of a pull request strictly before `moment`.
 * Later files have no time of their own, so they appear only once the pull request has closed. Nor has the line count,
 * which is hidden until then if anything was pushed later. Title, labels and base branch have no record of their past.
 */
export function pullAsOf(pull: PullRequest, moment: Time): PullRequest {
  const earlier = <Event extends Activity>(events: Event[]): Event[] =>
    events.every((event) => event.at < moment) ? events : events.filter((event) => event.at < moment);
  const closed = pull.closedAt !== undefined && pull.closedAt < moment;
  const grewLater = pull.laterFiles.length > 0 || pull.commits.some((commit) => commit.at > moment);
  return {
    ...pull,
    lines: closed || !grewLater ? pull.lines : undefined,
    laterFiles: closed ? pull.laterFiles : [],
    renames: closed ? pull.renames : renamesAtOpening(pull),
    commits: earlier(pull.commits),
    reviews: earlier(pull.reviews),
    comments: earlier(pull.comments),
    reviewComments: earlier(pull.reviewComments),
    requests:
      pull.requests &&
      earlier(pull.requests).map(({ removedAt, ...request }) =>
        removedAt !== undefined && removedAt < moment ? { ...request, removedAt } : request,
      ),
    closedAt: closed ? pull.closedAt : undefined,
    merged: closed ? pull.merged : undefined,
    mergedBy: closed ? pull.mergedBy : undefined,
  };
}

function renamesAtOpening({ renames, laterFiles }: PullRequest): Rename[] | undefined {
  const later = new Set(renames && laterFiles);
  return renames?.filter(({ to }) => !later.has(to));
}

/** Every moment at which something happened to a pull request, from its opening on, in order. */
export function changeTimes(pull: PullRequest): Time[] {
  const requests = pull.requests ?? [];
  const events = [...pull.commits, ...pull.reviews, ...pull.comments, ...pull.reviewComments, ...requests];
  const later = [...events.map((event) => event.at), ...requests.map((request) => request.removedAt), pull.closedAt];
  const times = later.filter((time): time is Time => time !== undefined && time > pull.createdAt);
  return [pull.createdAt, ...times.sort((first, second) => first - second)];
}
