import { beforeAll, describe, expect, it } from "vitest";
import { readOwnersAudit } from "../../src/bot/caches/owner-audits.js";
import { erasePerson } from "../../src/store/people.js";
import { findRepository } from "../../src/store/repositories.js";
import { CODEOWNERS, createMonorepo, monorepoHistory, PLANTED, summaryOf } from "../owners/monorepo.js";
import { expectFitsPhone, expectReadableInLightAndDark, rowsOf, section, useBrowser } from "./browser.js";
import { WITHOUT_BROWSER } from "./chromium.js";
import { useDashboard } from "./scene.js";
import { signedIn } from "./visitor.js";

const rig = useDashboard();
const OWNERS = "/repos/acme/mono/owners";
const ONE_PERSON = "Directories that only one person knows";
const MARKUP = "<img src=x onerror=alert(1)>";
const PARTS = Array.from({ length: 20 }, (_, position) => `${MARKUP}${"long".repeat(20)}-${position}/a.ts`);
let mono;

beforeAll(async () => {
  const { github, clock } = rig();
  mono = createMonorepo(github, clock.now);
  const stale = Array.from({ length: 60 }, (_, position) => `/old-${position}/ @sam\n`).join("");
  const wide = github.createRepository("acme/wide", {
    collaborators: ["ana", "sam", "contractor"],
    files: { CODEOWNERS: stale, ...Object.fromEntries(PARTS.map((path) => [path, ""])) },
  });
  const changes = PARTS.flatMap((path) =>
    [1, 2, 3].map((daysAgo) => ({ daysAgo, files: [path], author: "gone", reviewer: "sam" })),
  );
  github.importHistory(wide, monorepoHistory(clock.now, changes));
  github.install("acme");
  await rig().settled();
  const visitor = await signedIn(rig(), "ana");
  for (const name of ["mono", "wide"]) await visitor.html(`/repos/acme/${name}/owners`);
});

it("has the same findings as the command", async () => {
  const { services } = rig().app;
  const { findings } = await readOwnersAudit(services, (await findRepository(services.database.sql, mono.id))!);
  expect(findings.map(summaryOf).sort()).toEqual(PLANTED);
});

it("tells members who has left, and not outside collaborators", async () => {
  const map = async (login) =>
    (await signedIn(rig(), login)).section("/repos/acme/wide", "Who knows which directories");
  expect(await map("ana")).toContain("gone (left)");
  expect(await map("contractor")).toMatch(/^(?!.*left).*gone/);
});

it("marks the page of someone who has left", async () => {
  const visitor = await signedIn(rig(), "ana");
  const isMarked = async (login: string) => (await visitor.html(`/orgs/acme/people/${login}`)).includes("have left");
  expect(await Promise.all(["gone", "sam", "idle"].map(isMarked))).toEqual([true, false, false]);
});

describe.skipIf(WITHOUT_BROWSER)("in a browser", () => {
  const newPage = useBrowser();
  async function open(path: string) {
    const page = await newPage();
    await page.goto(rig().app.url + path);
    await page.getByRole("link", { name: "Sign in with GitHub" }).click();
    await page.getByRole("button", { name: "ana", exact: true }).click();
    await page.waitForURL(rig().app.url + path);
    return page;
  }

  it("leads from a repository to its findings, and from the organisation to what one person knows", async () => {
    const page = await open("/repos/acme/mono");
    await page.getByRole("link", { name: "Check CODEOWNERS" }).click();
    const rows = await rowsOf(page, "Findings");
    expect(rows).toHaveLength(PLANTED.length);
    expect(rows[0]).toEqual([
      "/billing/ line 6",
      expect.stringMatching(/^Others review it Since .*, its owners reviewed 2 of 20/),
      "Add @acme/payments to the line.",
    ]);
    expect(await rowsOf(page, "Who reviewed each line's files")).toContainEqual([
      "5 /api/",
      "@acme/backend",
      "24 of 24",
      "bob 12, cy 12",
    ]);
    await expectReadableInLightAndDark(page);
    await expectFitsPhone(page);
    await page.goto(`${rig().app.url}/orgs/acme`);
    expect((await rowsOf(page, ONE_PERSON)).map(([place]) => place)).toEqual(["mono vault/"]);
  });

  it("offers the rest of each long list, shows paths as text, and fits a phone", async () => {
    const page = await open("/repos/acme/wide/owners");
    await page.getByRole("link", { name: "More findings" }).click();
    expect(await section(page, "Findings").innerText()).toContain("/old-59/");
    for (const [path, title] of [
      ["/orgs/acme/people/SAM", "What rests on them alone"],
      ["/repos/acme/wide", "Who knows which directories"],
    ] as const) {
      await page.goto(rig().app.url + path);
      await section(page, title).locator("summary").click();
      const text = await section(page, title).innerText();
      for (const part of PARTS) expect(text).toContain(part.replace("a.ts", ""));
      await expectFitsPhone(page);
    }
  });
});

it("shows a corrected file at once, and forgets an erased person", async () => {
  const { github, app } = rig();
  const visitor = await signedIn(rig(), "ana");
  expect(await visitor.html(OWNERS)).toContain("legacy");
  mono.push({ files: { ".github/CODEOWNERS": CODEOWNERS.replace("/legacy/ @bob\n", "") } });
  expect(await visitor.html(OWNERS)).not.toContain("legacy");
  expect(await visitor.section("/orgs/acme", ONE_PERSON)).toMatch(/\bval\b/);
  await erasePerson(app.services.database, { id: github.user("val").id, login: "val" });
  expect(await visitor.section("/orgs/acme", ONE_PERSON)).not.toMatch(/\bval\b/);
});
