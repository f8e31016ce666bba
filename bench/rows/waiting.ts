import { max } from "simple-statistics";
import { duration, type Figure, rounded, within } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import { timeViews, VIEWS } from "../support/views.js";
import { signIn } from "./dashboard.js";
import { openPull, REVIEWERS } from "./sweep.js";

const [FEW, MANY] = [500, 5_000];

/** Every list of what is waiting, when all of an organisation's open pull requests wait for two reviewers. */
export async function* waiting(fixtures: Fixtures): AsyncGenerator<Figure> {
  const few = await viewLists(fixtures, FEW);
  for (const [what, [first, ...later]] of await viewLists(fixtures, MANY)) {
    yield {
      what: `${what}, slowest of ${VIEWS} after the first, ${rounded(MANY)} open pull requests`,
      measured: `${duration(max(later))}; the first since the start ${duration(first!)}`,
      baseline: `${duration(max(few.get(what)!.slice(1)))} at ${rounded(FEW)}`,
      target: within(300, max(later)),
    };
  }
}

async function viewLists(fixtures: Fixtures, size: number): Promise<Map<string, number[]>> {
  const site = await fixtures.site(`waiting-${size}`);
  const { github, database, organisation } = site;
  const repository = github.createRepository(`${organisation}/api`, { collaborators: REVIEWERS });
  for (const login of REVIEWERS) github.organization(organisation).addMember(login);
  github.organization(organisation).createTeam("core", { members: REVIEWERS.slice(0, 5) });
  github.importHistory(
    repository,
    Array.from({ length: size }, (_, position) => openPull(position)),
  );
  const app = await site.startApp();
  const rows = await database.sql("select from review_states where state ->> 'turn' = 'reviewers'");
  if (rows.length !== size) throw new Error(`Only ${rows.length} of ${size} pull requests wait for reviewers`);
  await database.sql("vacuum analyze");
  const home = `/orgs/${organisation}`;
  const times = await timeViews(app.url, await signIn(app.url, REVIEWERS[0]!), {
    "The organisation's page": home,
    "The whole waiting list": `${home}/waiting`,
    "A team's page": `${home}/teams/core`,
    "One person's queue": "/",
    "The API's waiting list": `/api/v1${home}/waiting`,
    "The API's load": `/api/v1${home}/load`,
  });
  await app.stop();
  return times;
}
