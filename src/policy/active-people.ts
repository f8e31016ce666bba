import { isBot } from "../history/people.js";
import { DAY, type Time } from "../history/time.js";
import type { Login, PullRequest } from "../history/types.js";
import type { HistoryIndex } from "../ranking/history-index.js";
import type { Query } from "../ranking/ranker.js";

const LATELY = 90 * DAY;
/** A quiet repository's team is read from this many pull requests, however old. */
const FEWEST_PULLS = 50;

/** What someone has done in a repository lately. */
export interface Part {
  wrote: number;
  reviewed: number;
  /** Of those reviewed, the ones that no bot asked for. */
  reviewedUnprompted: number;
  lastSeen: Time;
}

export function partsIn(index: HistoryIndex, { pull: own, at, context }: Query): Map<Login, Part> {
  const parts = new Map<Login, Part>();
  const seen = (login: Login, time: Time): Part => {
    const part = parts.get(login) ?? { wrote: 0, reviewed: 0, reviewedUnprompted: 0, lastSeen: time };
    parts.set(login, part);
    part.lastSeen = Math.max(part.lastSeen, time);
    return part;
  };
  const end = index.positionAt(at);
  for (const pull of index.pulls.slice(Math.max(0, Math.min(index.positionAt(at - LATELY), end - FEWEST_PULLS)), end)) {
    if (pull.number === own.number) continue;
    seen(pull.author, pull.createdAt).wrote++;
    for (const [login, time] of new Map(pull.reviews.map((review) => [review.by, review.at]))) {
      const part = seen(login, time);
      part.reviewed++;
      if (!botAsked(pull, login)) part.reviewedUnprompted++;
    }
  }
  for (const commit of context.pathCommits ?? []) if (commit.at < at) seen(commit.by, commit.at).wrote++;
  return parts;
}

function botAsked({ requests = [] }: PullRequest, login: Login): boolean {
  return requests.some(({ reviewer, by }) => reviewer === login && isBot(by));
}
