import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/history/time.js";
import { createWeb } from "../../src/web/web.js";
import { useScenes, WRITERS } from "../bot/scene.js";
import { START } from "../support/rig.js";
import { expectFitsPhone, expectReadableInLightAndDark, rowsOf, section, useBrowser } from "./browser.js";
import { WITHOUT_BROWSER } from "./chromium.js";
import { readSection, signedInAt } from "./visitor.js";

const scene = useScenes({ app: { pages: createWeb } });

const [FAST, SLOW] = [
  ["bob", "cy", "dee"],
  ["sam", "sue", "sid"],
];

/** Merged pull requests, one for each of `reviewers`, who comments after `hours` and approves after twice as long. */
function reviewedBy(reviewers: string[], hours: number, daysAgo = 10) {
  return reviewers.map((by) => {
    const createdAt = START - daysAgo * DAY;
    const at = createdAt + HOUR;
    return {
      ...{ author: "ana", createdAt, closedAt: at + 3 * hours * HOUR, merged: true, files: ["api/a.ts"] },
      ...{ laterFiles: [], commits: [], comments: [], reviewComments: [] },
      requests: [{ reviewer: by, by: "ana", at }],
      reviews: [
        { by, at: at + hours * HOUR, state: "commented" },
        { by, at: at + 2 * hours * HOUR, state: "approved" },
      ],
    };
  });
}

const twoTeams = (options = {}) =>
  scene({
    config: "mode: off",
    people: [...WRITERS, ...SLOW],
    teams: { fast: { members: FAST }, slow: { members: SLOW }, idle: { members: ["fay"] } },
    history: [...reviewedBy([...FAST, "bob"], 2), ...reviewedBy(SLOW, 12), ...reviewedBy(SLOW, 5, 120)],
    ...options,
  });
const rowsAt = async (world, path: string, title: string) =>
  (await readSection(world, `/orgs/${world.owner}${path}`, title)).rows;

describe("times", () => {
  it("shows a team that is six times slower first, and each team's months", async () => {
    const world = await twoTeams();
    await world.open({ reviewers: ["cy"] });
    expect(await rowsAt(world, "", "Teams")).toEqual([
      "slow 3 members | 0 | 3 | 12 hours | 1 day",
      "fast 3 members | 1 longest 1 minute | 5 | 2 hours | 4 hours",
      "idle 1 member | 0 | 0",
    ]);
    expect(await rowsAt(world, "/teams/Slow", "Time to review")).toEqual([
      "May 2026 | 3 | 12 hours | 1 day",
      "February 2026 | 3 | 5 hours | 10 hours",
    ]);
    expect(await rowsAt(world, "/teams/fast", "How evenly requests fell")).toEqual(["bob | 2", "cy | 2", "dee | 1"]);
  });

  it("counts from a request to the team itself, and counts what still waits", async () => {
    const world = await twoTeams({ history: [] });
    const open = () =>
      world.repository.openPull({ author: "ana", files: ["a.ts"], reviewers: [`${world.owner}/fast`] });
    const pulls = FAST.map(open);
    await world.settle();
    world.clock.now += 3 * HOUR - MINUTE;
    for (const [position, pull] of pulls.entries()) pull.review(FAST[position]);
    await world.settle();
    expect(await rowsAt(world, "/teams/fast", "Time to review")).toEqual(["June 2026 | 3 | 3 hours | 3 hours"]);
    Array.from({ length: 4 }, open);
    await world.settle();
    world.clock.now += DAY;
    expect(await rowsAt(world, "/teams/fast", "Time to review")).toEqual([
      "June 2026 | 7 | Most got none | Most got none",
    ]);
  });

  it("does not count a coding agent's request to its prompter", async () => {
    const world = await twoTeams({ history: [] });
    const pull = await world.open({ author: "copilot-swe-agent[bot]" });
    pull.request("bob", "copilot-swe-agent[bot]");
    pull.request("sam", "bob");
    await world.settle();
    expect(await rowsAt(world, "/teams/fast", "Time to review")).toEqual([]);
    expect(await rowsAt(world, "/teams/slow", "Time to review")).toHaveLength(1);
  });

  it("gives no time that is one person's, or nearly", async () => {
    const world = await twoTeams({
      teams: {
        pair: { members: ["bob", "cy"] },
        "two-work": { members: ["bob", "cy", "fay", "ana"] },
        "one-leads": { members: SLOW },
      },
      history: [...reviewedBy(["bob", "cy", "bob", "cy"], 7), ...reviewedBy([...SLOW, ...Array(6).fill("sam")], 7)],
    });
    expect((await rowsAt(world, "", "Teams")).map((row) => row.split(" | ").slice(3).join())).toEqual(
      Array(3).fill("Withheld,Withheld"),
    );
    expect(await rowsAt(world, "/teams/pair", "Time to review")).toEqual(["May 2026 | 4"]);
    for (const slug of ["two-work", "one-leads"])
      expect(await rowsAt(world, `/teams/${slug}`, "Time to review")).toEqual([
        expect.stringMatching(/Withheld \| Withheld$/),
      ]);
  });

  it("keeps a large result, and renews it after 15 minutes", async () => {
    const world = await twoTeams();
    const addRequests = (from: number, to: number) =>
      world.services.database.sql(
        `with added as (
           insert into pull_requests (repository_id, number, title, lines, base_branch, labels, draft, created_at,
             updated_at, fetched_at, closed_at, merged, first_version, version)
           select $1, number, '', 0, 'main', '{}', false, $2, $2, $2, $2, true, 0, 0 from generate_series($3::int, $4) number
           returning repository_id, number
         ) insert into team_requests select repository_id, number, 'idle', $2 from added`,
        [world.repository.id, new Date(START), from, to],
      );
    const months = () => rowsAt(world, "/teams/idle", "Time to review");
    await addRequests(1_001, 2_001);
    expect(await months()).toEqual(["June 2026 | 1,001"]);
    await addRequests(2_002, 2_002);
    expect(await months()).toEqual(["June 2026 | 1,001"]);
    world.clock.now += 16 * MINUTE;
    await expect.poll(months, { timeout: 10_000 }).toEqual(["June 2026 | 1,002"]);
  });
});

it("lists what waits for the team, for a member, or for an approval that nobody is asked for", async () => {
  const world = await twoTeams({
    config: `count: 1\nabsences: [{ who: ORG/fast }]\nskip: { labels: [manual] }`,
    files: { CODEOWNERS: "/db/ @ORG/fast" },
  });
  await world.open({ title: "Team", labels: ["manual"], reviewers: [`${world.owner}/fast`] });
  await world.open({ title: "Member", labels: ["manual"], reviewers: ["bob", "sam"] });
  await world.open({ title: "Owned", files: ["db/a.sql"] });
  await world.open({ title: "Others", labels: ["manual"], reviewers: ["sam"] });
  const expected = [/^Team/, /^Member/, /^Owned/].map((title) => expect.stringMatching(title));
  expect(await rowsAt(world, "/teams/fast", "Waiting for a reviewer")).toEqual(expected);
  expect(await rowsAt(world, "/teams/fast/waiting", "3 pull requests")).toEqual(expected);
  expect(await rowsAt(world, "/teams/fast", "Open reviews")).toEqual(["bob away | 1"]);
});

it("lists what waits for a code owner team, also where the bot leaves the pull request alone", async () => {
  const world = await twoTeams({ files: { CODEOWNERS: "/db/ @ORG/fast" } });
  await world.open({ title: "Owned", files: ["db/a.sql"] });
  expect(await rowsAt(world, "/teams/fast", "Waiting for a reviewer")).toEqual([expect.stringMatching(/^Owned/)]);
});

it("still shows the organisation's page while GitHub will not list the teams", async () => {
  const world = await twoTeams();
  const visitor = await signedInAt(world);
  const { directories } = world.services;
  const failing = Object.assign(Object.create(directories), { of: () => Promise.reject(new Error("Unreachable")) });
  const cookie = [...visitor.cookies].map((pair) => pair.join("=")).join("; ");
  const web = createWeb({ ...world.services, directories: failing });
  expect((await web.request(`/orgs/${world.owner}`, { headers: { cookie } })).status).toBe(200);
});

describe.skipIf(WITHOUT_BROWSER)("in a browser", () => {
  const newPage = useBrowser();

  it("reaches a team, books and cancels an absence, and fits a phone throughout", async () => {
    const world = await twoTeams({
      config: "count: 2\nremindAfterWorkingDays: 5\nurgent: { labels: [hotfix] }\nabsences: [{ who: ORG/idle }]",
    });
    await world.open({ title: "Retry failed payouts with a growing delay, and give up after a day" });
    await world.open({ title: "<u>Bump</u> the driver", reviewers: ["sam", "sue"] });
    (await world.open({ title: "Close idle connections", reviewers: ["bob", "cy"] })).review(
      "bob",
      "changes_requested",
    );
    await world.settle();
    world.clock.now += 3 * DAY;
    await world.open({ title: "Stop double charges", labels: ["hotfix"] });
    const page = await newPage();
    const check = async () => {
      expect(await page.locator("u").count()).toBe(0);
      await expectFitsPhone(page);
      await expectReadableInLightAndDark(page);
    };
    const home = `${world.appUrl}/orgs/${world.owner}`;
    await page.goto(home);
    await page.getByRole("link", { name: "Sign in with GitHub" }).click();
    await page.getByRole("button", { name: "dee", exact: true }).click();
    await page.waitForURL(home);
    await check();
    await section(page, "Teams").getByRole("link", { name: "slow" }).click();
    expect(await rowsOf(page, "Time to review")).toContainEqual(["May 2026", "3", "12 hours", "1 day"]);
    await check();
    await page.goto(`${home}/waiting`);
    await check();

    await page.goto(home);
    await page.getByRole("link", { name: "Book or cancel your own absences" }).click();
    await page.getByLabel("First day").fill("2026-07-06");
    await page.getByLabel("Last day").fill("2026-07-17");
    await page.getByRole("button", { name: "Book", exact: true }).click();
    const cancel = page.getByRole("button", { name: "Cancel: from 6 Jul 2026 until 17 Jul 2026" });
    await cancel.waitFor();
    await check();
    await cancel.click();
    await page.getByText("You have no absence booked.").waitFor();
  });
});
