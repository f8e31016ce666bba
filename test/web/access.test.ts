import { beforeAll, describe, expect, it } from "vitest";
import { MINUTE } from "../../src/history/time.js";
import { saveFailure } from "../../src/store/failures.js";
import { erasePerson } from "../../src/store/people.js";
import { API_TOKEN, callApi } from "./api-client.js";
import { decisionPath, pastPulls, times, useDashboard } from "./scene.js";
import { signedIn } from "./visitor.js";

const rig = useDashboard({ env: { API_TOKEN } });
const CONFIG = ".github/reviewgraph.yml";
const API_HISTORY = times(
  5,
  ...["bob", "cleo", "dora"].map((reviewer) => ({ file: "src/db.ts", author: "ana", reviewer })),
);
let api;
let apiDecision: string;
let vaultDecision: string;

beforeAll(async () => {
  const { github, clock } = rig();
  github.createOrganization("acme", {
    members: ["ana", "bob", "cleo", "dora", "reader", "keeper"],
    owners: ["boss"],
    basePermission: "none",
  });
  const writers = Object.fromEntries(["ana", "bob", "cleo", "dora", "contractor"].map((login) => [login, "write"]));
  api = github.createRepository("acme/api", {
    collaborators: { ...writers, reader: "read", guest: "read" },
    files: { "src/db.ts": "" },
  });
  const vault = github.createRepository("acme/vault", {
    private: true,
    collaborators: ["keeper", "auditor", "bob"],
    files: { "keys.txt": "", CODEOWNERS: "/keys.txt @bob\n/vault-plans/ @keeper" },
  });
  github.importHistory(api, pastPulls(clock.now, API_HISTORY));
  github.importHistory(
    vault,
    pastPulls(clock.now, times(6, { file: "keys.txt", author: "keeper", reviewer: "auditor" })),
  );
  github.createRepository("acme/tools", { private: true, collaborators: ["ana"] });
  github.createRepository("solo/notes", { private: true, collaborators: ["ana"] });
  github.organization("acme").createTeam("backend", { members: ["bob", "cleo", "dora"] });
  github.user("passer-by");
  github.install("acme");
  github.install("solo");
  await rig().settled();
  const secret = vault.openPull({ author: "keeper", files: ["keys.txt"], reviewers: ["auditor", "bob"] });
  await rig().settled();
  secret.comment("auditor", "/suggest-reviewers away");
  api.pull(3).comment("dora", "/suggest-reviewers away");
  await rig().settled();
  const open = api.openPull({ author: "ana", files: ["src/db.ts"], reviewers: ["bob"] });
  await rig().settled();
  await saveFailure(rig().app.services.database.sql, vault.id, {
    at: clock.now,
    job: "sync",
    message: "Vault trouble",
  });
  [apiDecision, vaultDecision] = [await decisionPath(rig(), api, open), await decisionPath(rig(), vault, secret)];
});

const apiPages = () => ["/repos/acme/api", "/repos/acme/api/reviewers?paths=src/db.ts", apiDecision];
const statuses = (visitor, paths) => Promise.all(paths.map((path) => visitor.status(path)));

describe("who sees what", () => {
  it.each([
    ["ana", "a member who can write", 200, 200],
    ["reader", "a member who can read", 200, 200],
    ["contractor", "an outside collaborator who can write", 200, 404],
    ["guest", "an outside collaborator who can read", 404, 404],
    ["keeper", "a member to whom it is merely public", 404, 200],
    ["passer-by", "a stranger", 404, 404],
  ])(
    "%s, %s, gets %i for a public repository and %i for its organisation",
    async (login, _who, repository, organisation) => {
      const visitor = await signedIn(rig(), login);
      expect(await statuses(visitor, apiPages())).toEqual([repository, repository, repository]);
      for (const page of ["waiting", "decisions", "pull/1"])
        expect(await visitor.status(`/repos/acme/api/${page}`)).toBe(repository);
      expect(await visitor.status("/repos/acme/api/owners")).toBe(Math.max(repository, organisation));
      for (const page of ["", "/waiting", "/people/bob", "/teams/backend", "/teams/backend/waiting"])
        expect(await visitor.status(`/orgs/acme${page}`)).toBe(organisation);
      expect(await visitor.status("/orgs/acme/absences")).toBe(Math.min(repository, organisation));
      expect((await visitor.html("/")).includes("/repos/acme/api")).toBe(repository === 200);
    },
  );

  it("gives a personal account's overview to its owner alone", async () => {
    const paths = ["/orgs/solo", "/repos/SOLO/Notes"];
    expect(await statuses(await signedIn(rig(), "solo"), paths)).toEqual([200, 200]);
    expect(await statuses(await signedIn(rig(), "ana"), paths)).toEqual([404, 200]);
  });

  it("answers a refused page exactly as a missing one", async () => {
    const visitor = await signedIn(rig(), "ana");
    const refused = [
      "/repos/acme/vault",
      "/repos/acme/vault/reviewers?paths=keys.txt",
      vaultDecision,
      "/orgs/solo",
      "/orgs/solo/teams/any",
      "/repos/acme/vault/waiting",
      "/repos/acme/vault/owners",
    ];
    const missing = [
      "/repos/acme/none",
      "/orgs/none",
      "/orgs/none/absences",
      "/orgs/acme/teams/none",
      "/orgs/acme/teams/%00",
      "/decisions/999",
      "/decisions/1e99",
      `/decisions/${"9".repeat(30)}`,
      "/repos/acme/%00",
    ];
    const answers = await Promise.all(
      [...refused, ...missing].map(async (path) => `${await visitor.status(path)} ${await visitor.html(path)}`),
    );
    expect([...new Set(answers)]).toEqual([expect.stringMatching(/^404 /)]);
  });
});

describe("what a page gives away", () => {
  it("counts, names and blames only the repositories that the viewer can see", async () => {
    const [ana, boss] = [await signedIn(rig(), "ana"), await signedIn(rig(), "boss")];
    expect(await boss.section("/orgs/acme", "Open reviews")).toMatch(/bob 2.*auditor away1/);
    expect(await boss.section("/orgs/acme", "Away")).toMatch(/auditor.*dora/);
    expect(await boss.section("/orgs/acme", "Recent failures")).toContain("Vault trouble");
    const ranking = "/repos/acme/tools/reviewers?paths=a.ts";
    expect(await boss.section(ranking, "Could not be asked")).toContain("auditor");
    expect(await boss.section("/repos/acme/vault/owners", "Findings")).toContain("vault-plans");
    expect(await boss.section("/orgs/acme/people/bob", "What rests on them alone")).toContain("vault /keys.txt");
    expect(await ana.html("/repos/acme/api/owners")).not.toMatch(/vault|auditor|keeper|keys/i);
    expect(await ana.section("/orgs/acme", "Open reviews")).toContain("bob 1");
    expect(await ana.section("/orgs/acme", "Away")).toContain("dora");
    const team = "/orgs/acme/teams/backend";
    expect(await boss.section(team, "Waiting for a reviewer")).toMatch(/vault.*auditor/);
    expect(await boss.section(team, "Time to review")).toContain("June 20262");
    expect(await ana.section(team, "Time to review")).toContain("June 20261");
    expect(await boss.section("/orgs/acme", "Teams")).toMatch(/backend 3 members2 /);
    expect(await ana.section("/orgs/acme", "Teams")).toMatch(/backend 3 members1 /);
    const organisationPages = ["", "/waiting", "/people/bob", "/absences"].map((page) => `/orgs/acme${page}`);
    for (const path of ["/", ...organisationPages, team, `${team}/waiting`, ranking, ...apiPages()])
      expect(await ana.html(path)).not.toMatch(/vault|auditor|keeper/i);
  });

  it("does not tell an outside collaborator who is away", async () => {
    const reasons = async (login) => (await signedIn(rig(), login)).section(apiDecision, "Could not be asked");
    expect(await reasons("ana")).toMatch(/dora[\d.]+is away/);
    expect(await reasons("contractor")).toMatch(/dora[\d.]+is not available here now/);
    expect(await (await signedIn(rig(), "contractor")).html("/orgs/acme/absences")).not.toMatch(/dora|auditor/);
  });

  it("shows neither a secret team's name nor its members", async () => {
    const { github } = rig();
    const config = "exclude: [acme/layoffs]\nfallback: [acme/skunkworks]\nabsences: [{ who: acme/layoffs }]";
    const repository = github.createRepository("acme/teams", {
      collaborators: ["ana", "bob", "cleo"],
      files: { [CONFIG]: config },
    });
    github.organization("acme").createTeam("layoffs", { secret: true, members: ["cleo"] });
    github.organization("acme").createTeam("skunkworks", { secret: true, members: ["bob"] });
    github.importHistory(repository, pastPulls(rig().clock.now, API_HISTORY));
    await rig().settled();
    const pull = repository.openPull({ author: "ana", files: ["src/db.ts"] });
    await rig().settled();
    // A team can be made secret while it is requested.
    const quiet = github.createRepository("acme/quiet", { collaborators: ["ana"], files: { [CONFIG]: "mode: off" } });
    github
      .organization("acme")
      .createTeam("mergers", { secret: true, members: ["dora"], repositories: { "acme/quiet": "write" } });
    await rig().settled();
    quiet.openPull({ author: "ana", files: ["a.ts"], reviewers: ["acme/mergers"] });
    await rig().settled();
    const [visitor, decision] = [await signedIn(rig(), "ana"), await decisionPath(rig(), repository, pull)];
    expect(await visitor.section(decision, "Could not be asked")).toMatch(/cleo[\d.]+is not available here now/);
    expect(await visitor.section(decision, "Candidates")).toContain(
      "A team in the config was not found, or has no write access",
    );
    expect(await visitor.section("/orgs/acme", "Away")).not.toContain("cleo");
    for (const path of [
      "/orgs/acme",
      "/orgs/acme/waiting",
      "/orgs/acme/teams/backend",
      "/repos/acme/quiet/pull/1",
      "/repos/acme/teams",
      "/repos/acme/teams/owners",
      "/repos/acme/teams/reviewers?paths=src",
      decision,
    ]) {
      expect(await visitor.html(path)).not.toMatch(/layoffs|skunkworks|mergers/);
    }
    expect(await visitor.html("/orgs/acme/teams/layoffs")).toBe(await visitor.html("/orgs/acme/teams/none"));
    for (const path of [
      "/orgs/acme/waiting",
      "/orgs/acme/absences",
      "/repos/acme/teams/owners",
      "/repos/acme/teams/decisions",
    ]) {
      const { status, text } = await callApi(rig().app.url, path);
      expect(`${status} ${text}`).toMatch(/^200 /);
      expect(text).not.toMatch(/layoffs|skunkworks|mergers/);
    }
    const { body } = await callApi(rig().app.url, "/orgs/acme/absences?login=cleo");
    expect(body.items).toEqual([]);
  });

  it("quotes a repository's own broken config, and not its organisation's", async () => {
    const { github } = rig();
    github.createOrganization("umbrella", { members: ["ana"], basePermission: "none" });
    github.createRepository("umbrella/.github", { private: true, files: { [CONFIG]: "takeoverPlan: 1" } });
    github.createRepository("umbrella/site", { collaborators: ["ana"], files: { [CONFIG]: "cuont: 1" } });
    github.install("umbrella");
    await rig().settled();
    const visitor = await signedIn(rig(), "ana");
    for (const path of ["/orgs/umbrella", "/repos/umbrella/site"]) {
      expect(await visitor.section(path, "Config errors")).toMatch(/The organisation's .*line 1.*cuont/);
      expect(await visitor.html(path)).not.toContain("takeoverPlan");
    }
  });
});

it("leaves the last of GitHub's quota to real pull requests", async () => {
  const visitor = await signedIn(rig(), "solo");
  const question = "/repos/solo/notes/reviewers?paths=a.ts";
  rig().github.quotas.set("solo", { resource: "graphql", remaining: 50 });
  expect(await visitor.section(question, "Candidates")).toBeDefined();
  expect(await visitor.html(question)).toContain("quota is running low");
});

describe("over time", () => {
  it("notices lost access within minutes, without a webhook", async () => {
    const visitor = await signedIn(rig(), "contractor");
    expect(await statuses(visitor, apiPages())).toEqual([200, 200, 200]);
    rig().github.webhooks.drop({ rate: 1 });
    api.removeCollaborator("contractor");
    rig().clock.now += 3 * MINUTE;
    expect(await statuses(visitor, apiPages())).toEqual([404, 404, 404]);
  });

  it("calls a renamed person by their new login, and forgets an erased one", async () => {
    const { github, app } = rig();
    const visitor = await signedIn(rig(), "ana");
    const pages = () =>
      Promise.all(["/orgs/acme", "/orgs/acme/teams/backend", ...apiPages()].map((path) => visitor.html(path)));
    for (const html of await pages()) expect(html).toContain("cleo");
    await erasePerson(app.services.database, { id: github.user("cleo").id, login: "cleo" });
    github.user("bob").rename("robert");
    api.pull(1).comment("robert", "Hello again");
    await rig().settled();
    for (const html of await pages()) {
      expect(html).toContain("robert");
      expect(html).not.toMatch(/\b(cleo|bob)\b/);
    }
  });

  it("drops a removed repository at once", async () => {
    const visitor = await signedIn(rig(), "ana");
    expect(await statuses(visitor, apiPages())).toEqual([200, 200, 200]);
    api.delete();
    await rig().settled();
    expect(await statuses(visitor, apiPages())).toEqual([404, 404, 404]);
    expect(await visitor.html("/orgs/acme")).not.toContain("/repos/acme/api");
  });
});
