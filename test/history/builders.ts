import fc from "fast-check";
import { cleanPull } from "../../src/history/clean.js";
import { DAY, HOUR } from "../../src/history/time.js";
import type { PullRequest } from "../../src/history/types.js";

export const START = Date.UTC(2024, 0, 1);
export const day = (days: number) => START + days * DAY;

export function pull(number: number, openedOnDay: number, fields: Partial<PullRequest> = {}): PullRequest {
  const events = { commits: [], reviews: [], comments: [], reviewComments: [] };
  return {
    number,
    author: "author",
    createdAt: day(openedOnDay),
    files: ["src/a.ts"],
    laterFiles: [],
    ...events,
    ...fields,
  };
}

export const acts = (onDay: number, ...people: string[]) => people.map((by) => ({ by, at: day(onDay) }));

export const queryFor = (opened: PullRequest, at = opened.createdAt) => ({ pull: opened, at, context: {} });

const person = fc.constantFrom("ann", "bob", "cy", "dee", "eve", "fay");
const path = fc
  .array(fc.constantFrom("src", "db", "ui", "a.ts"), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join("/"));
export const paths = fc.uniqueArray(path, { maxLength: 4 });
// Whole hours in a narrow range, so that events often share a moment.
const hours = (min: number, max: number) => fc.integer({ min, max }).map((count) => count * 12 * HOUR);
const events = fc.array(fc.record({ by: person, after: hours(0, 30) }), { maxLength: 3 });

/** Small cleaned histories, oldest first, with every kind of event. */
export const histories = fc
  .array(
    fc.record({
      gap: hours(0, 10),
      author: person,
      files: paths,
      laterFiles: paths,
      commits: events,
      reviews: events,
      comments: events,
      reviewComments: events,
      requests: events,
      closedAfter: fc.option(hours(1, 40), { nil: undefined }),
    }),
    { minLength: 4, maxLength: 30, size: "max" },
  )
  .map((drafts) => {
    let createdAt = START;
    return drafts.map(({ gap, closedAfter, ...draft }, position): PullRequest => {
      createdAt += gap;
      const timed = (list: { by: string; after: number }[]) =>
        list.map(({ by, after }) => ({ by, at: createdAt + after }));
      return cleanPull({
        ...draft,
        number: position + 1,
        createdAt,
        commits: timed(draft.commits).map(({ by, at }) => ({ by, at: at - DAY, lines: 20 })),
        reviews: timed(draft.reviews),
        comments: timed(draft.comments),
        reviewComments: timed(draft.reviewComments),
        requests: timed(draft.requests).map(({ by, at }) => ({ by: "picker[bot]", reviewer: by, at })),
        ...(closedAfter !== undefined && { closedAt: createdAt + closedAfter, merged: true }),
      });
    });
  });

/** A pull request a day, in turn to db/ (which dana reviews) and ui/ (which uma reviews). */
export function twoAreaHistory(count: number): PullRequest[] {
  return Array.from({ length: count }, (_, position) =>
    pull(position + 1, position, {
      author: `author-${position % 5}`,
      files: [`${position % 2 ? "db" : "ui"}/file-${position % 7}.ts`],
      reviews: acts(position + 0.25, position % 2 ? "dana" : "uma"),
      reviewComments: acts(position + 0.25, position % 2 ? "dana" : "uma"),
    }),
  );
}
