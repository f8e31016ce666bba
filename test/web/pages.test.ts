import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { DAY, HOUR } from "../../src/history/time.js";
import { saveFailure } from "../../src/store/failures.js";
import { saveSyncProgress } from "../../src/store/repositories.js";
import { expectFitsPhone, expectReadableInLightAndDark, rowsOf, section, useBrowser } from "./browser.js";
import { WITHOUT_BROWSER } from "./chromium.js";
import { decisionPath, pastPulls, times, useDashboard } from "./scene.js";

const CONFIG = ".github/reviewgraph.yml";
const MARKUP = `<img src=x onerror=alert(1)>"'&amp;`;
const [ODD_LOGIN, ODD_FILE, ODD_TITLE] = [
  "<u>eve</u>",
  `${MARKUP}/${"long".repeat(30)}/a.ts`,
  `</text></title>${MARKUP}`,
];

const LONG_LOGINS = ["alexandra", "alexander"].map((name) => `platform-team-${name}-acme-corporation`.slice(0, 39));

describe.skipIf(WITHOUT_BROWSER)("the dashboard in a browser", () => {
  const rig = useDashboard();
  const newPage = useBrowser();
  const decisions = { requested: "", shadow: "", odd: "", lonely: "", long: "" };

  async function open(path: string, login = "ana", url = rig().app.url) {
    const page = await newPage();
    await page.goto(url + path);
    await page.getByRole("link", { name: "Sign in with GitHub" }).click();
    await page.getByRole("button", { name: login, exact: true }).click();
    await page.waitForURL(url + path);
    return page;
  }

  beforeAll(async () => {
    const { github, clock, app } = rig();
    const members = ["ana", "bob", "cleo", "dora"];
    const settings = "ranker: hypergraph\ncount: 1\nspreadLoad: 0\nabsences: [{ who: Dora, until: 2026-06-30 }]\n";
    github.createOrganization("acme", { members });
    const api = github.createRepository("acme/api", {
      collaborators: members,
      files: { [CONFIG]: `${settings}mode: shadow` },
    });
    const odd = github.createRepository("acme/odd", { collaborators: ["ana", ODD_LOGIN] });
    const fresh = github.createRepository("acme/fresh", { files: { [CONFIG]: `'${MARKUP.slice(0, -7)}': 1` } });
    const history = [
      ...times(
        6,
        { file: "db/pool.ts", author: "ana", reviewer: "bob" },
        { file: "ui/menu.ts", author: "ana", reviewer: "cleo" },
      ),
      ...times(2, { file: "db/pool.ts", author: "ana", reviewer: "dora" }),
    ];
    github.importHistory(api, pastPulls(clock.now, history));
    github.importHistory(
      odd,
      pastPulls(clock.now, times(6, { file: ODD_FILE, author: "ana", reviewer: ODD_LOGIN, title: ODD_TITLE })),
    );
    const long = github.createRepository("acme/long", { collaborators: ["ana", ...LONG_LOGINS] });
    github.importHistory(
      long,
      pastPulls(clock.now, times(2, ...LONG_LOGINS.map((reviewer) => ({ file: "a/b.ts", author: "ana", reviewer })))),
    );
    const lonely = github.createRepository("solo/lonely");
    github.createRepository("solo/empty");
    github.user("newcomer");
    github.install("acme");
    github.install("solo");
    await rig().settled();

    const decided = async (repository, file: string, options = {}) => {
      clock.now += DAY;
      const pull = repository.openPull({ author: "ana", files: [file], ...options });
      await rig().settled();
      return { pull, path: await decisionPath(rig(), repository, pull) };
    };
    const reviewed = async (file: string, reviewer: string, hours: number) => {
      const { pull, path } = await decided(api, file);
      clock.now += hours * HOUR;
      pull.review(reviewer);
      pull.merge();
      return path;
    };
    decisions.shadow = await reviewed("db/pool.ts", "bob", 1);
    await reviewed("ui/menu.ts", "bob", 3);
    api.push({ files: { [CONFIG]: settings } });
    await reviewed("db/pool.ts", "bob", 0.5);
    decisions.requested = (await decided(api, "db/pool.ts", { title: "Close idle connections" })).path;
    decisions.odd = (await decided(odd, ODD_FILE, { title: ODD_TITLE })).path;
    decisions.lonely = (await decided(lonely, "README.md", { author: "solo" })).path;
    decisions.long = (await decided(long, "a/b.ts")).path;

    const { sql } = app.services.database;
    for (const ago of [0, HOUR, 8 * DAY])
      await saveFailure(sql, odd.id, { at: clock.now - ago, job: "pull", message: MARKUP });
    await sql("update repositories set synced_at = null where id = $1", [fresh.id]);
    await saveSyncProgress(sql, fresh.id, { startedAt: clock.now, cursor: "next", reached: clock.now - 146 * DAY });
  });

  const everyPage = () => [
    ...["/", "/orgs/acme", "/repos/acme/api", "/repos/acme/odd", "/repos/acme/fresh", "/repos/acme/missing"],
    "/repos/acme/odd/owners",
    ...["/orgs/acme/waiting", "/repos/acme/odd/decisions", `/orgs/acme/people/${encodeURIComponent(ODD_LOGIN)}`],
    ...[
      `${decisions.odd}?${new URLSearchParams({ person: ODD_LOGIN })}`,
      decisions.long,
      decisions.requested,
      decisions.odd,
      `/repos/acme/odd/reviewers?${new URLSearchParams({ paths: `${ODD_FILE}\n</textarea>${MARKUP}`, author: MARKUP })}`,
    ],
  ];

  it("signs in, returns to the page that was asked for, and signs out", async () => {
    const page = await open(decisions.requested);
    expect(await page.locator("h1").innerText()).toBe("Close idle connections #18");
    expect(await page.evaluate(() => document.cookie)).toBe("");
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("link", { name: "Sign in with GitHub" }).waitFor();
    expect((await page.goto(rig().app.url + decisions.requested))?.status()).toBe(401);
  });

  it("shows an organisation's repositories, load, absences and failures", async () => {
    const page = await open("/orgs/acme");
    expect(await rowsOf(page, "Repositories")).toEqual([
      ["api", "request", "Valid", "Backfill complete"],
      ["fresh", "stopped", "1 error", "Backfill 20%, back to 13 Jan 2026"],
      ["long", "request", "Defaults", "Backfill complete"],
      ["odd", "request", "Defaults", "Backfill complete"],
    ]);
    expect(await rowsOf(page, "Open reviews")).toEqual([
      [ODD_LOGIN, "", "1"],
      ["bob", "", "1"],
      ...LONG_LOGINS.toSorted().map((login) => [login, "", "1"]),
    ]);
    expect(await section(page, "Away").getByRole("listitem").allInnerTexts()).toEqual([
      "dora until 30 Jun 2026, only in api",
    ]);
    expect(await rowsOf(page, "Recent failures")).toEqual([["odd", "pull, 2 times", "8 Jun 2026, 13:30 UTC", MARKUP]]);
    expect(await section(page, "Config errors").innerText()).toMatch(/fresh requests nobody[\s\S]*line 1: .*<img/);
  });

  it("compares a repository before installing, in shadow mode and live, and maps who knows what", async () => {
    const page = await open("/repos/acme/api");
    expect(await rowsOf(page, "Before and after installing")).toEqual([
      [expect.stringContaining("Before installing"), "14 of 14", "None to judge", "3 hours 3 hours to 3 hours"],
      [expect.stringContaining("Shadow mode"), "2 of 2", "50% 1 of 2 9% to 91%", "2 hours too few to tell"],
      [
        expect.stringContaining("Request mode"),
        "1 of 2 1 still waiting",
        "100% 1 of 1 21% to 100%",
        "30 minutes too few to tell",
      ],
    ]);
    expect(await section(page, "Before and after installing").textContent()).not.toMatch(/bob|cleo|dora/);
    expect(await page.locator(".map thead bdi").allInnerTexts()).toEqual(["ana", "cleo", "bob", "dora"]);
    expect(await rowsOf(page, "Who knows which directories")).toEqual([
      ["db/", "11", "91%", "", "73%", "18%"],
      ["ui/", "7", "100%", "86%", "14%", ""],
    ]);
    expect((await rowsOf(page, "Latest decisions")).map((row) => row.slice(1, 4))).toEqual([
      ["bob", "request", "No review yet"],
      ["bob", "request", "A pick reviewed"],
      ["cleo", "shadow", "Others reviewed"],
      ["bob", "shadow", "A pick reviewed"],
    ]);
  });

  it("explains a decision, and draws the hypergraph as it was then", async () => {
    const page = await open(decisions.shadow);
    expect(await section(page, "What happened").innerText()).toContain("shadow mode");
    const [best] = await rowsOf(page, "Candidates");
    expect(best).toEqual([
      "bob Shadow pick Reviewed",
      expect.stringMatching(/^[\d.]+$/),
      expect.stringContaining("reviewed 6 of the last 8 changes to db/"),
    ]);
    expect(await rowsOf(page, "Could not be asked")).toEqual([["dora", expect.any(String), "is away"]]);
    const labels = await page.locator("svg.plot:visible text").allTextContents();
    expect(labels.filter((label) => !label.startsWith("#")).sort()).toEqual(["ana", "bob", "dora"]);
    const numbers = labels.flatMap((label) => /^#(\d+)/.exec(label)?.[1] ?? []).map(Number);
    expect(numbers.sort((first, second) => first - second)).toEqual([1, 3, 5, 7, 9, 11, 13, 14, 15]);
  });

  it("marks who was passed over to spread the load", async () => {
    const { github, clock } = rig();
    github.createOrganization("busy", { members: ["pat"] });
    const files = { [CONFIG]: "ranker: hypergraph\ncount: 1\nspreadLoad: 10" };
    const repository = github.createRepository("busy/api", { collaborators: ["pat", "bob", "cleo"], files });
    const history = times(
      3,
      ...["cleo", "bob", "bob"].map((reviewer) => ({ file: "a/b.ts", author: "pat", reviewer })),
    );
    github.importHistory(repository, pastPulls(clock.now, history));
    github.install("busy");
    await rig().settled();
    for (const _ of times(5, "request")) repository.openPull({ author: "pat", files: ["c.ts"], reviewers: ["bob"] });
    await rig().settled();
    const pull = repository.openPull({ author: "pat", files: ["a/b.ts"] });
    await rig().settled();
    const rows = await rowsOf(await open(await decisionPath(rig(), repository, pull), "pat"), "Candidates");
    expect(rows.map(([person]) => person)).toEqual(["bob Passed over", "cleo Requested"]);
    expect(rows[0].at(-1)).toContain("to spread the load");
  });

  it("answers who should review paths, by keyboard alone, without asking anyone", async () => {
    const page = await open("/");
    const notified = rig().github.notifications.length;
    const tabTo = async (selector: string) => {
      for (
        let presses = 0;
        presses < 30 && (await page.locator(`${selector}:focus-visible`).count()) === 0;
        presses++
      ) {
        await page.keyboard.press("Tab");
      }
    };
    await tabTo('a[href="/repos/acme/api"]');
    await page.keyboard.press("Enter");
    await page.waitForURL("**/api");
    await tabTo("textarea");
    await page.keyboard.type("\n ./ui \n\nui/new.ts");
    await page.keyboard.press("Tab");
    await page.keyboard.type("@ANA\n");
    await page.waitForURL("**/reviewers");
    const rows = await rowsOf(page, "Candidates");
    expect(rows[0][0]).toBe("cleo Would be asked");
    expect(rows.map(([person]) => person)).not.toContain("ana");
    expect(await page.locator(".alert").innerText()).toContain("last year changed ui/new.ts.");
    expect(rig().github.notifications).toHaveLength(notified);
  });

  it("keeps every link and form under a PUBLIC_URL with a path", async () => {
    const { settings } = rig().app.services;
    const proxy = createServer((incoming, outgoing) => {
      if (!incoming.url!.startsWith("/tools/")) return void outgoing.writeHead(404).end();
      const { method, headers } = incoming;
      const forwarded = request(rig().app.url + incoming.url!.slice("/tools".length), { method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
      );
      incoming.pipe(forwarded);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/tools`;
    settings.publicUrl = url;
    onTestFinished(() => {
      settings.publicUrl = undefined;
      proxy.close().closeAllConnections();
    });
    const page = await open("/", "ana", url);
    for (const path of everyPage()) {
      await page.goto(url + path);
      const targets = await page
        .locator("a, form")
        .evaluateAll((all) =>
          all.map((one) => (one instanceof HTMLFormElement ? one.action : (one as HTMLAnchorElement).href)),
        );
      const strays = targets.filter(
        (target) => !target.startsWith(`${url}/`) && !target.startsWith("https://github.com/"),
      );
      expect(strays, path).toEqual([]);
    }
    await page.goto(`${url}/repos/acme/api/`);
    await page.getByLabel("Files or directories").fill("ui");
    await page.getByRole("button", { name: "Find reviewers" }).click();
    expect((await rowsOf(page, "Candidates"))[0][0]).toBe("cleo Would be asked");
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.waitForURL(`${url}/`);
  });

  it("shows long logins whole, on a phone too", async () => {
    const page = await open(decisions.long);
    await expectFitsPhone(page);
    expect(await page.locator("svg.plot:visible text").allTextContents()).toEqual(expect.arrayContaining(LONG_LOGINS));
    await page.goto(`${rig().app.url}/repos/acme/long`);
    const headings = await page
      .locator(".map thead bdi")
      .evaluateAll((all) => all.filter((one) => one.scrollHeight <= one.clientHeight).map((one) => one.textContent));
    expect(headings).toEqual(expect.arrayContaining(LONG_LOGINS));
  });

  it("says so where there is nothing to show", async () => {
    const page = await open("/", "solo");
    const emptyAt = async (path: string) => {
      await page.goto(rig().app.url + path);
      return (await page.locator(".empty").allInnerTexts()).join(" ");
    };
    expect(await emptyAt("/orgs/solo")).toMatch(/Nobody has an open review.*Nobody is away.*Nothing has failed/);
    expect(await emptyAt("/repos/solo/empty")).toMatch(
      /Nothing is waiting.*No pull requests yet.*No reviewed pull requests.*No decisions yet/,
    );
    expect(await emptyAt(decisions.lonely)).toMatch(/Nobody was found.*no earlier pull request/);
    expect(await emptyAt("/repos/solo/empty/reviewers?paths=a&author=solo")).toContain("Nobody was found");
    expect(await (await open("/", "newcomer")).locator(".empty").innerText()).toContain(
      "not installed on any repository",
    );
  });

  it("refuses another repository's pages", async () => {
    const page = await open("/", "solo");
    for (const path of [
      "/orgs/acme",
      "/repos/acme/api",
      "/repos/acme/api/reviewers?paths=db",
      decisions.requested,
      "/orgs/acme/waiting",
      "/orgs/acme/people/bob",
      "/repos/acme/api/waiting",
      "/repos/acme/api/decisions",
      "/repos/acme/api/pull/1",
    ]) {
      expect((await page.goto(rig().app.url + path))?.status()).toBe(404);
      expect(await page.locator("body").innerText()).not.toMatch(/acme|bob/);
    }
  });

  it("keeps markup in titles, paths and logins as text", async () => {
    const page = await open(decisions.odd);
    expect(await page.locator("h1").innerText()).toBe(`${ODD_TITLE} #7`);
    expect((await rowsOf(page, "Candidates"))[0].join()).toMatch(
      /^<u>eve<\/u> Requested.*<img src=x onerror=alert\(1\)>"'&amp;\//,
    );
    expect(await page.locator("svg.plot:visible text").allTextContents()).toEqual(
      expect.arrayContaining([ODD_LOGIN, expect.stringContaining("</text></title><img")]),
    );
    for (const path of everyPage()) {
      await page.goto(rig().app.url + path);
      expect(await page.locator("img, u, script").count(), path).toBe(0);
    }
    expect(await page.getByLabel("Author").inputValue()).toBe(MARKUP);
  });

  it("fits a phone, and reads in light and dark", async () => {
    const page = await open("/");
    for (const path of everyPage()) {
      await page.goto(rig().app.url + path);
      await expectFitsPhone(page);
      await expectReadableInLightAndDark(page);
    }
  });
});
