import fc from "fast-check";
import { cleanPull } from "../../src/history/clean.js";
import { DAY } from "../../src/history/time.js";

export const START = Date.UTC(2024, 0, 1);
export const PEOPLE = ["ana", "ben", "cho", "dev", "eli"];
const PATHS = ["README.md", "src/a.ts", "src/db/pool.ts", "src/db/sql/get.ts", "src/dbx/x.ts", "web/ui/page.ts"];

export const day = (days) => START + days * DAY;

export function pull(number, fields = {}) {
  const empty = { laterFiles: [], commits: [], reviews: [], comments: [], reviewComments: [] };
  return { number, author: "ana", createdAt: day(number), files: ["src/db/pool.ts"], ...empty, ...fields };
}

export function reviewed(number, reviewers, fields = {}) {
  const base = pull(number, fields);
  return { ...base, reviews: reviewers.map((by) => ({ by, at: base.createdAt + 1000 })) };
}

export const queryOf = (subject, context = {}) => ({ pull: subject, at: subject.createdAt, context });

const person = fc.constantFrom(...PEOPLE);
const events = fc.array(fc.record({ by: person, at: fc.integer({ min: 1, max: 20 * DAY }) }), { maxLength: 3 });
const profile = fc.record(
  { teams: fc.subarray(["db", "web"]), location: fc.constantFrom("Oslo", "Lima") },
  { requiredKeys: [] },
);
const shape = fc.record({
  author: person,
  // Coarse, so that some open at the same moment, and long, so that some fall out of the year.
  opened: fc.integer({ min: 0, max: 100 }),
  files: fc.subarray(PATHS),
  later: fc.subarray(PATHS, { maxLength: 1 }),
  reviews: events,
  comments: events,
  mergedBy: fc.option(person, { nil: undefined, freq: 2 }),
  people: fc.option(fc.dictionary(person, profile), { nil: undefined, freq: 2 }),
});

/** Cleaned pull requests, in no order of time. */
export const histories = fc.array(shape, { minLength: 1, maxLength: 60, size: "max" }).map((shapes) =>
  shapes.map(({ opened, later, reviews, comments, mergedBy, ...rest }, position) => {
    const createdAt = day(5 * opened);
    const after = (list) => list.map(({ by, at }) => ({ by, at: createdAt + at }));
    return cleanPull(
      pull(position + 1, {
        ...rest,
        createdAt,
        laterFiles: later.filter((path) => !rest.files.includes(path)),
        reviews: after(reviews),
        comments: after(comments),
        ...(mergedBy && { mergedBy, merged: true, closedAt: createdAt + 21 * DAY }),
      }),
    );
  }),
);
