import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { HOUR, MINUTE } from "../../src/history/time.js";
import { createDashboard } from "../../src/web/dashboard.js";
import { useDashboard } from "./scene.js";
import { signedIn, Visitor } from "./visitor.js";

const rig = useDashboard();
const PAGE = "/repos/acme/api";

beforeAll(async () => {
  const { github } = rig();
  github.createOrganization("acme", { members: ["ana", "leaver"] });
  github.createRepository("acme/api", { private: true });
  github.install("acme");
  await rig().settled();
});

describe("signing in", () => {
  it("is off without OAuth credentials", () => {
    const { services } = rig().app;
    expect(createDashboard({ ...services, settings: { ...services.settings, oauth: undefined } })).toBeUndefined();
  });

  it("refuses a callback with another browser's state, with none, or a second time", async () => {
    const [first, second] = [new Visitor(rig().app.url), new Visitor(rig().app.url)];
    const { search, searchParams } = await first.authorise("ana");
    await second.authorise("ana");
    expect(await second.status(`/auth/callback${search}`)).toBe(400);
    expect(await second.status(`/auth/callback?code=${searchParams.get("code")}&state=`)).toBe(400);
    expect(await second.status(PAGE)).toBe(401);
    expect(await first.status(`/auth/callback${search}`)).toBe(302);
    expect(await first.status(`/auth/callback${search}`)).toBe(400);
  });

  it("works from two tabs at once, each returning to its own page", async () => {
    const visitor = new Visitor(rig().app.url);
    const tabs = [await visitor.authorise("ana", PAGE), await visitor.authorise("ana", "/orgs/acme")];
    const back = async ({ search }) => (await visitor.fetch(`/auth/callback${search}`)).headers.get("location");
    expect([await back(tabs[0]), await back(tabs[1])]).toEqual([visitor.url + PAGE, `${visitor.url}/orgs/acme`]);
    expect([...visitor.cookies.keys()]).toEqual(["reviewgraph_session"]);
  });

  it("warns an outside collaborator whom GitHub will not let through a private app", async () => {
    const { github, app } = rig();
    const visitor = new Visitor(app.url);
    github.user("contractor");
    github.app.privateTo = "acme";
    onTestFinished(() => void delete github.app.privateTo);
    const authorise = (await visitor.fetch("/auth/sign-in")).headers.get("location")!;
    const body = new URLSearchParams({ login: "contractor" });
    expect((await fetch(authorise, { method: "POST", body })).status).toBe(404);
    expect(await visitor.html(PAGE)).toContain("unless the app has been made public");
    expect((await visitor.signIn("ana")).status).toBe(302);
  });

  it("names GitHub's reason for refusing a code", async () => {
    const visitor = new Visitor(rig().app.url);
    const { searchParams } = await visitor.authorise("ana");
    expect(await visitor.html(`/auth/callback?code=stale&state=${searchParams.get("state")}`)).toContain(
      "bad_verification_code",
    );
    expect(await visitor.status(PAGE)).toBe(401);
  });

  it.each([
    [`${PAGE}/reviewers?paths=a%0Ab`, `${PAGE}/reviewers?paths=a%0Ab`],
    [`${PAGE}/reviewers?paths=${"a".repeat(2_000)}`, `${PAGE}/reviewers`],
    ...["//other.invalid", "/\\other.invalid", "https://other.invalid", "@other.invalid", "/\t/other.invalid", ""].map(
      (next) => [next, "/"],
    ),
  ])("returns only to a page of its own: %#", async (next, expected) => {
    const response = await new Visitor(rig().app.url).signIn("ana", next);
    expect(response.headers.get("location")).toBe(rig().app.url + expected);
  });
});

describe("a session", () => {
  it("keeps GitHub's token out of the cookie and the database", async () => {
    const response = await new Visitor(rig().app.url).signIn("ana");
    const cookie = response.headers.getSetCookie().find((header) => header.startsWith("reviewgraph_session"));
    expect(cookie).toMatch(/^reviewgraph_session=[\w-]{43}; Max-Age=28800; Path=\/; HttpOnly; SameSite=Lax$/);
    const rows = await rig().app.services.database.sql("select sealed from sessions");
    expect(rows).not.toEqual([]);
    for (const { sealed } of rows) expect(sealed.toString("latin1")).not.toMatch(/ghu_|"login"/);
  });

  it("holds in another process, for eight hours", async () => {
    const visitor = await signedIn(rig(), "ana");
    await rig().restart();
    visitor.url = rig().app.url;
    expect(await visitor.status(PAGE)).toBe(200);
    rig().clock.now += 8 * HOUR;
    expect(await visitor.status(PAGE)).toBe(401);
  });

  it("ends on signing out, for a copy of the cookie too, and only from the app's own pages", async () => {
    const visitor = await signedIn(rig(), "ana");
    const headers = { cookie: `reviewgraph_session=${visitor.cookies.get("reviewgraph_session")}` };
    const signOut = (origin) =>
      visitor.fetch("/auth/sign-out", { method: "POST", body: new URLSearchParams(), headers: { origin } });
    expect((await signOut("https://other.invalid")).status).toBe(403);
    expect((await visitor.fetch(PAGE, { headers })).status).toBe(200);
    expect((await signOut(rig().app.url)).status).toBe(303);
    expect((await visitor.fetch(PAGE, { headers })).status).toBe(401);
  });

  it("leaves no earlier tab's session valid after signing out", async () => {
    const visitor = await signedIn(rig(), "ana");
    const headers = { cookie: `reviewgraph_session=${visitor.cookies.get("reviewgraph_session")}` };
    await visitor.signIn("ana");
    expect(await visitor.status(PAGE)).toBe(200);
    await visitor.fetch("/auth/sign-out", {
      method: "POST",
      body: new URLSearchParams(),
      headers: { origin: rig().app.url },
    });
    expect((await visitor.fetch(PAGE, { headers })).status).toBe(401);
  });

  it("ends when GitHub stops honouring its token", async () => {
    const visitor = await signedIn(rig(), "leaver");
    expect(await visitor.status(PAGE)).toBe(200);
    rig().github.user("leaver").delete();
    rig().clock.now += 3 * MINUTE;
    expect(await visitor.status(PAGE)).toBe(401);
    expect(visitor.cookies.size).toBe(0);
  });

  it("shows nothing on old word while GitHub is down, and carries on afterwards", async () => {
    const visitor = await signedIn(rig(), "ana");
    expect(await visitor.status(PAGE)).toBe(200);
    rig().clock.now += 3 * MINUTE;
    rig().github.faults.fail({ route: "/user/installations", status: 502 });
    const failed = await visitor.fetch(PAGE);
    expect([failed.status, await failed.text()]).toEqual([500, expect.stringContaining("Sign out")]);
    expect(await visitor.status(PAGE)).toBe(200);
  });

  it.each(["/repositories", "/user/memberships"])("names a rate limit at %s, and does not keep it", async (route) => {
    const visitor = await signedIn(rig(), "ana");
    rig().github.faults.secondaryLimit({ route });
    const limited = await visitor.fetch("/");
    expect([limited.status, await limited.text()]).toEqual([503, expect.stringContaining("rate limit")]);
    expect(await visitor.status("/orgs/acme")).toBe(200);
  });

  it("tells an organisation's refusal from the app not being installed", async () => {
    const visitor = await signedIn(rig(), "ana");
    rig().github.faults.fail({ route: "/repositories", status: 403 });
    const home = await visitor.html("/");
    expect(home).toContain("single sign-on");
    expect(home).not.toContain("not installed");
  });

  it("is not opened by a made-up cookie", async () => {
    const headers = { cookie: "reviewgraph_session=%%%not-a-key" };
    expect((await new Visitor(rig().app.url).fetch(PAGE, { headers })).status).toBe(401);
  });
});

it("follows an installation from its first moment, and names no mode before reading it", async () => {
  const { github } = rig();
  const visitors = [await signedIn(rig(), github.user("nia").login), await signedIn(rig(), "ana")];
  expect(await visitors[0].html("/")).toContain("not installed");
  await visitors[1].html("/");
  github.createOrganization("fresh", { members: ["nia", "ana"] });
  github.createRepository("fresh/api", { files: { ".github/reviewgraph.yml": "mode: shadow" } });
  const listing = github.faults.hold({ route: "GET /installation/repositories" });
  const backfill = github.faults.hold({ route: "POST /graphql" });
  github.install("fresh");
  await listing.reached;
  expect(await visitors[0].html("/")).toContain("has not read its repositories yet");
  listing.release();
  await backfill.reached;
  for (const visitor of visitors) expect(await visitor.section("/", "fresh")).toMatch(/apistartingNot read yet/);
  backfill.release();
  await rig().settled();
  expect(await visitors[0].section("/", "fresh")).toMatch(/apishadowValid/);
});

it("forgives stray slashes, and answers an unknown address with a page", async () => {
  const visitor = await signedIn(rig(), "ana");
  const target = async (path) => (await visitor.fetch(path)).headers.get("location");
  expect(await target(`${PAGE}/reviewers/?paths=a`)).toBe(`${PAGE}/reviewers?paths=a`);
  expect(await target("//other.invalid/")).toBe("/other.invalid");
  const missing = await visitor.fetch("/repos/acme");
  expect([missing.status, await missing.text()]).toEqual([404, expect.stringContaining("Sign out")]);
});

it("sends the secure headers with every kind of answer", async () => {
  const [visitor, stranger] = [await signedIn(rig(), "ana"), new Visitor(rig().app.url)];
  const responses = [
    visitor.fetch(PAGE),
    visitor.fetch("/decisions/1"),
    stranger.fetch(PAGE),
    stranger.fetch("/auth/callback"),
  ];
  for (const { headers } of await Promise.all(responses)) {
    expect(headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; style-src 'sha256-[^']+';.*frame-ancestors 'none'/,
    );
    expect(headers.get("cache-control")).toBe("no-store");
    expect(headers.get("x-content-type-options")).toBe("nosniff");
  }
});

it("follows PUBLIC_URL behind a proxy, with secure cookies", async () => {
  rig().env.PUBLIC_URL = "https://tools.invalid/reviewgraph/";
  await rig().restart();
  const visitor = new Visitor(rig().app.url);
  const back = await visitor.authorise("ana", PAGE);
  expect(back.origin + back.pathname).toBe("https://tools.invalid/reviewgraph/auth/callback");
  const { headers } = await visitor.fetch(`/auth/callback${back.search}`);
  expect(headers.get("location")).toBe(`https://tools.invalid/reviewgraph${PAGE}`);
  expect(headers.getSetCookie().at(-1)).toMatch(/^__Host-reviewgraph_session=.*; Secure/);
  expect((await visitor.fetch(`${PAGE}/`)).headers.get("location")).toBe(`/reviewgraph${PAGE}`);
  expect(await visitor.html("/")).toContain(`href="/reviewgraph${PAGE}"`);
});
