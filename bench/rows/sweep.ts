import { job } from "#built/bot/job-catalogue.js";
import { DAY, HOUR, MINUTE } from "#built/history/time.js";
import type { PullRequest } from "#built/history/types.js";
import { insertJobs } from "#built/store/queue/jobs.js";
import { duration, type Figure, rounded } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { waitFor } from "../support/timing.js";

const SIZES = [500, 5_000];
export const REVIEWERS: string[] = Array.from({ length: 20 }, (_, position) => `reviewer-${position}`);

/** A sweep over open pull requests that the bot looks after, when none of them needs anything. */
export async function* sweep(fixtures: Fixtures): AsyncGenerator<Figure> {
  const results = [];
  for (const size of SIZES) results.push(await sweepOver(fixtures, size));
  const [small, large] = results as [Swept, Swept];
  yield {
    what: `A sweep over ${rounded(large.followed)} open pull requests, with nothing due`,
    measured: `${large.calls} calls to GitHub, in ${duration(large.time)}`,
    baseline: `${small.calls} calls, in ${duration(small.time)}, over ${rounded(small.followed)}`,
    target: { text: "no call", met: large.calls === 0 && large.followed === SIZES[1] },
  };
}

interface Swept {
  followed: number;
  calls: number;
  time: number;
}

async function sweepOver(fixtures: Fixtures, size: number): Promise<Swept> {
  const site = await fixtures.site(`sweep-${size}`);
  const { github, database, installationId, organisation } = site;
  const { sql } = database;
  const repository = github.createRepository(`${organisation}/api`, { collaborators: REVIEWERS });
  github.importHistory(
    repository,
    Array.from({ length: size }, (_, position) => openPull(position)),
  );
  const app = await site.startApp();
  // Each becomes one that the bot has read and decided on. Doing that through 5,000 deliveries would take minutes.
  const decision = { candidates: [], picks: [], teamPicks: [], vacancies: [] };
  await sql(
    `update review_states set notes = json_build_object(
       'decisions', $1::json, 'reading', json_build_object('diff', concat(pull ->> 'headSha', ' ', pull ->> 'baseBranch'), 'ownerLines', '[]'::json)
     )`,
    [
      JSON.stringify([
        { trigger: "automatic", mode: "request", goal: { kind: "fill" }, madeAt: Date.now() - HOUR, decision },
      ]),
    ],
  );
  const runSweep = async (): Promise<void> => {
    await insertJobs(sql, [job("follow-up", { installationId, scope: "periodic" })]);
    await site.settled();
  };
  await runSweep();
  const before = github.calls.length;
  const time = await waitFor(runSweep);
  const [row] = await sql<{ followed: number }>(
    "select count(*) as followed from review_states where state -> 'leftAlone' is null and state ->> 'turn' = 'reviewers'",
  );
  await app.stop();
  return { followed: row!.followed, calls: github.calls.length - before, time };
}

export function openPull(position: number): PullRequest {
  const createdAt = Date.now() - 5 * DAY + position * MINUTE;
  const asked = [0, 1].map((offset) => REVIEWERS[(position + offset) % REVIEWERS.length]!);
  return {
    ...{ number: position + 1, author: "ana", createdAt, files: [`src/${position % 50}/a.ts`], laterFiles: [] },
    ...{ commits: [], reviews: [], comments: [], reviewComments: [] },
    requests: asked.map((reviewer) => ({ reviewer, by: "ana", at: createdAt })),
  };
}
