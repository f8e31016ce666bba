import { max } from "simple-statistics";
import { duration, type Figure, within } from "../support/figures.js";
import type { Fixtures } from "../support/fixtures.js";
import type { Seeded } from "../support/seed.js";
import { timeViews, VIEWS } from "../support/views.js";
import { signIn, withRequests } from "./dashboard.js";

/** The pages and API calls for teams and absences. Each area's people are a team, and everybody is in one more. */
export async function* teams(fixtures: Fixtures): AsyncGenerator<Figure> {
  const small = await view(await fixtures.repository("small"));
  for (const [what, [first, ...later]] of await view(await fixtures.repository("large"))) {
    yield {
      what: `${what}, slowest of ${VIEWS} after the first, 100,000 pull requests and 250 teams`,
      measured: `${duration(max(later))}; the first since the start ${duration(first!)}`,
      baseline: `${duration(max(small.get(what)!.slice(1)))} at 1,000`,
      target: within(300, max(later)),
    };
  }
}

function view(seeded: Seeded): Promise<Map<string, number[]>> {
  const { site, repository, reviewers } = seeded;
  const organisation = site.github.organization(site.organisation);
  const areaOf = (login: string): string => `area-${login.split("-")[1]}`;
  for (const login of reviewers) organisation.addMember(login);
  const created = [
    organisation.createTeam("everybody", { members: reviewers }),
    ...Array.from(new Set(reviewers.map(areaOf)), (slug) =>
      organisation.createTeam(slug, { members: reviewers.filter((login) => areaOf(login) === slug) }),
    ),
  ];
  return withRequests(seeded, async () => {
    const app = await site.startApp();
    const cookie = await signIn(app.url, reviewers[0]!);
    const [home, api] = [`/orgs/${site.organisation}`, `/api/v1/orgs/${site.organisation}`];
    const times = await timeViews(app.url, cookie, {
      // The first call makes the owners audit, which would otherwise run behind the next few views.
      "The API's findings": `/api/v1/repos/${repository.fullName}/owners`,
      "The organisation's page": home,
      "The busiest area's team page": `${home}/teams/area-0`,
      "The page of a team of everybody": `${home}/teams/everybody`,
      "The absences page": `${home}/absences`,
      "The API's waiting list": `${api}/waiting`,
      "The API's load": `${api}/load`,
      "The API's decisions": `/api/v1/repos/${repository.fullName}/decisions`,
      "Booking through the API": (turn) => ({
        path: `${api}/absences`,
        body: { login: reviewers[turn], from: `${new Date().getUTCFullYear() + 2}-01-01` },
      }),
      "The API's absences": `${api}/absences`,
    });
    await app.stop();
    // Other rows share this organisation.
    await site.database.sql("delete from absences where comment_id < 0");
    for (const team of created) team.delete();
    return times;
  });
}
