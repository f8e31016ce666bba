import { max } from "simple-statistics";
import { duration, type Figure, within } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import type { Seeded } from "../support/seed.js";
import { openExample } from "../support/traffic.js";
import { timeViews, VIEWS } from "../support/views.js";

/** In no decision, so that looking them up ranks afresh. */
const NEWCOMER = "newcomer";

export async function* dashboard(fixtures: Fixtures): AsyncGenerator<Figure> {
  const small = await withRequests(await fixtures.repository("small"), viewPages);
  for (const [page, [first, ...later]] of await withRequests(await fixtures.repository("large"), viewPages)) {
    yield {
      what: `The ${page} page, slowest of ${VIEWS} after the first, 100,000 pull requests`,
      measured: `${duration(max(later))}; the first since the start ${duration(first!)}`,
      baseline: `${duration(max(small.get(page)!.slice(1)))} at 1,000`,
      target: within(300, max(later)),
    };
  }
}

async function viewPages(seeded: Seeded): Promise<Map<string, number[]>> {
  const { site, repository, reviewers, examples } = seeded;
  const { sql } = site.database;
  site.github.organization(site.organisation).addMember(NEWCOMER);
  const app = await site.startApp();
  await openExample(seeded, 0);
  const [decision] = await sql<{ id: number }>("select max(id) as id from decisions");
  site.github.organization(site.organisation).addMember(reviewers[0]!);
  const cookie = await signIn(app.url, reviewers[0]!);
  const { author, files } = examples[0]!;
  const organisation = `/orgs/${site.organisation}`;
  const home = `/repos/${repository.fullName}`;
  const pages = {
    home: "/",
    // Its first view makes the owners audit, which would otherwise run behind the next few views.
    owners: `${home}/owners`,
    organisation,
    waiting: `${organisation}/waiting`,
    person: `${organisation}/people/${reviewers[0]}`,
    repository: home,
    "older decisions": `${home}/decisions?before=${decision!.id - 500}`,
    paths: `${home}/reviewers?${new URLSearchParams({ author, paths: files.join("\n") })}`,
    decision: `/decisions/${decision!.id}`,
    "colleague look-up": `/decisions/${decision!.id}?person=${NEWCOMER}`,
  };
  const times = await timeViews(app.url, cookie, pages);
  await app.stop();
  return times;
}

/** The seeded history has no requests, and the pages count them. Other rows share it, so they are taken out again. */
export async function withRequests<Result>(seeded: Seeded, work: (seeded: Seeded) => Promise<Result>): Promise<Result> {
  const { sql } = seeded.site.database;
  const lastSeeded = seeded.repository.state.lastNumber;
  await sql(
    `insert into review_requests (repository_id, number, reviewer_id, automatic, at)
     select repository_id, number, person_id, true, at from picks join decisions on id = decision_id where number <= $1`,
    [lastSeeded],
  );
  await sql("analyze review_requests");
  const result = await work(seeded);
  await sql("delete from review_requests where number <= $1", [lastSeeded]);
  return result;
}

export async function signIn(url: string, login: string): Promise<string> {
  const cookieOf = ({ headers }: Response): string => headers.getSetCookie().at(-1)!.split(";")[0]!;
  const follow = ({ headers }: Response, options: RequestInit): Promise<Response> =>
    fetch(headers.get("location")!, { ...options, redirect: "manual" });
  const start = await fetch(`${url}/auth/sign-in`, { redirect: "manual" });
  const granted = await follow(start, { method: "POST", body: new URLSearchParams({ login }) });
  return cookieOf(await follow(granted, { headers: { cookie: cookieOf(start) } }));
}
