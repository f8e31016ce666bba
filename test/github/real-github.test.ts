import { randomBytes } from "node:crypto";
import { describe, expect, it } from "vitest";
import { gitHubUrls } from "../../src/github/client/urls.js";
import { DAY, HOUR, YEAR } from "../../src/history/time.js";
import { findLastValidConfig } from "../../src/store/configs.js";
import { findRepository } from "../../src/store/repositories.js";
import { CONFIG, changes, USUAL_HISTORY, useScenes, WRITERS } from "../bot/scene.js";
import { START } from "../support/rig.js";

const scene = useScenes({ standIn: { enterprise: true } });
const stored = async ({ services, repository }) =>
  (
    await services.database.sql("select number from pull_requests where repository_id = $1 order by 1", [repository.id])
  ).map(({ number }) => number);

describe("one pull request holds up no other", () => {
  const LONG = `api/${randomBytes(1_450).toString("hex")}`;

  it("with a path too long for an index, in history, in a push or when it opens", async () => {
    const here = await scene({ history: [...USUAL_HISTORY, changes([LONG], {}, { author: "stranger" })[0]] });
    expect(await stored(here)).toHaveLength(13);
    here.repository.push({ by: "bob", files: [LONG] });
    expect((await here.open({ files: [LONG, "api/a.ts"] })).requested).toEqual(["bob", "cy"]);
    expect(await here.services.database.sql("select from failures")).toEqual([]);
  });

  it("when the database refuses it for any other reason", async () => {
    const here = await scene({ history: [] });
    const { sql } = here.services.database;
    await sql("alter table pull_requests add constraint picky check (title <> 'Refused')");
    here.github.webhooks.drop({ rate: 1 });
    const [, refused] = ["First", "Refused", "Last"].map((title) =>
      here.repository.openPull({ author: "ana", title }).close(),
    );
    const caughtUp = here.catchUp();
    await expect.poll(() => stored(here), { timeout: 20_000 }).toEqual([1, 3]);
    await sql("alter table pull_requests drop constraint picky");
    await caughtUp;
    expect(await stored(here)).toContain(refused.number);
  });

  it("when GitHub can give its lists only in small pages", async () => {
    const here = await scene({ history: [] });
    here.github.faults.timeOutAbove(12, { field: "files" });
    const files = Array.from({ length: 130 }, (_, number) => `api/${number}.ts`);
    await here.open({ files });
    here.github.webhooks.drop({ rate: 1 });
    await here.open({ files, draft: true });
    await here.catchUp();
    const counts = await here.services.database.sql(
      "select count(*)::int from pull_files where repository_id = $1 group by number",
      [here.repository.id],
    );
    expect(counts).toEqual([{ count: 130 }, { count: 130 }]);
  });
});

describe("the organisation's .github repository", () => {
  const SHADOW = { [CONFIG]: "mode: shadow" };
  const modeOf = async ({ services, repository }) =>
    (await findLastValidConfig(services.database.sql, repository.id))?.mode;

  it.each([
    ["is deleted", ({ defaultsRepository }) => defaultsRepository.delete()],
    ["is renamed", ({ defaultsRepository }) => defaultsRepository.rename("attic")],
    ["is removed from the app", ({ installation, owner }) => installation.removeRepository(`${owner}/.github`)],
  ])("stops setting the others' mode when it %s", async (_what, change) => {
    const here = await scene({ defaults: SHADOW, privateDefaults: true });
    expect(await modeOf(here)).toBe("shadow");
    change(here);
    await here.settle();
    expect(await modeOf(here)).toBeUndefined();
  });

  it("sets it once it is added", async () => {
    const here = await scene();
    here.github.createRepository(`${here.owner}/.github`, { files: SHADOW });
    await here.settle();
    expect(await modeOf(here)).toBe("shadow");
  });

  it("takes its errors with it, and what they held is served", async () => {
    const here = await scene({ defaults: { [CONFIG]: "mdoe: shadow" } });
    const pull = await here.open();
    expect(pull.requested).toEqual([]);
    here.defaultsRepository.delete();
    await here.settle();
    const problems = "select config_problems as problems from repositories where id = $1";
    expect(await here.services.database.sql(problems, [here.repository.id])).toEqual([{ problems: [] }]);
    expect(pull.requested).toEqual(["bob", "cy"]);
  });
});

describe("open pull requests that have been idle for years", () => {
  const old = (fields) => ({ ...USUAL_HISTORY[0], reviews: [], createdAt: START - 3 * YEAR, ...fields });
  const open = old({ merged: false, closedAt: undefined });
  const history = [
    old({ createdAt: START - 4 * YEAR, closedAt: START - 4 * YEAR }),
    ...Array(60).fill(open),
    ...USUAL_HISTORY,
  ];

  it("are read, and left alone", async () => {
    const here = await scene({ history });
    expect(await stored(here)).toEqual(Array.from({ length: 72 }, (_, position) => position + 2));
    expect(here.pinged(here.repository.pull(2))).toEqual([]);
  });

  it("are read after an upgrade from a version that missed them", async () => {
    const here = await scene({ history });
    const { sql } = here.services.database;
    await sql("delete from pull_requests where repository_id = $1 and number = 2", [here.repository.id]);
    await sql("update repositories set idle_open_read = default where id = $1", [here.repository.id]);
    await here.catchUp();
    expect(await stored(here)).toContain(2);
  });
});

describe("accounts", () => {
  it.each([
    ["Copilot", undefined],
    ["another agent", { login: "acme-code-agent[bot]", alias: "Coder" }],
  ])("takes neither spelling of %s for a rename", async (_who, agent) => {
    const here = await scene();
    const version = async () => (await findRepository(here.services.database.sql, here.repository.id)).directoryVersion;
    const before = await version();
    for (let turn = 0; turn < 2; turn++) {
      const pull = here.repository.openAgentPull({ promptedBy: "ana", files: ["api/a.ts"], agent });
      await here.settle();
      await here.open({ commitAuthor: pull.state.author.login });
    }
    const names = "select login, former_logins from people where id = $1";
    const { id, login } = here.repository.pull(13).state.author;
    expect(await here.services.database.sql(names, [id])).toEqual([{ login, former_logins: [] }]);
    expect(await version()).toBe(before);
  });

  it("credits a mannequin's work to whoever reclaimed it, and never to a namesake", async () => {
    const history = changes(["api/a.ts"], { "old-fay": 12, namesake: 10, dee: 3 });
    const { github } = await scene({ history: [] });
    const here = await scene({
      history,
      config: "count: 2",
      before(repository) {
        github.user("old-fay").becomeMannequin({ claimant: "fay" });
        github.user("namesake").becomeMannequin();
        repository.addCollaborator("namesake");
      },
    });
    expect((await here.open()).requested).toEqual(["fay", "dee"]);
  });

  it("knows that github.com's ghost's id is a person's on an Enterprise Server", async () => {
    const { github } = await scene({ history: [] });
    github.user("early", { id: 10137 });
    const history = changes(["api/a.ts"], { early: 12, gone: 12, bob: 3 });
    const here = await scene({ history, people: [...WRITERS, "early"], before: () => github.user("gone").delete() });
    const pull = await here.open();
    pull.comment("ghost", "Left behind.");
    await here.settle();
    expect(pull.requested).toEqual(["early", "bob"]);
    expect(await here.services.database.sql("select from people where login = 'ghost'")).toEqual([]);
  });
});

describe("quota", () => {
  const callsDuring = async ({ github, owner }, action) => {
    github.calls.length = 0;
    await action();
    return github.calls.filter(({ account }) => account === owner);
  };

  it("reads no pull request in a catch-up that finds nothing new, and still finds what is", async () => {
    const others = Object.fromEntries(["b", "c", "d"].map((name) => [name, {}]));
    const here = await scene({ others });
    here.clock.now += DAY;
    await here.catchUp();
    const calls = await callsDuring(here, here.catchUp);
    expect(calls.map(({ route }) => route)).toEqual([
      "GET /installation/repositories",
      "POST /graphql",
      "POST /graphql",
    ]);

    here.github.webhooks.drop({ rate: 1 });
    const pull = await here.open({}, here.others.c);
    here.clock.now += HOUR;
    await here.catchUp();
    expect(pull.requested).toEqual(["bob", "cy"]);
  });

  it("reads a large pull request's files again after a push, but not after a label", async () => {
    const here = await scene();
    const files = Array.from({ length: 450 }, (_, number) => ({
      path: `new/${number}`,
      previousPath: `old/${number}`,
    }));
    const pull = await here.open({ files });
    const fileReads = async (action) =>
      (await callsDuring(here, () => here.settle(action()).then(here.catchUp))).filter(({ route, body }) =>
        /\/files$|page: files/.test(body.query ?? route),
      );
    expect(await fileReads(() => pull.label("big"))).toEqual([]);
    expect(await fileReads(() => pull.push({ files: ["z.ts"] }))).toHaveLength(4 + 5);
    const counts =
      "select count(*)::int as files, count(previous_path)::int as renames from pull_files where repository_id = $1 and number = $2 and is_current";
    await here.settle(pull.label("bigger"));
    expect(await here.services.database.sql(counts, [here.repository.id, pull.number])).toEqual([
      { files: 451, renames: 450 },
    ]);
  });
});

it.each([
  [{}, "https://api.github.com", "https://github.com"],
  [{ GHE_HOST: "github.com" }, "https://api.github.com", "https://github.com"],
  [{ GHE_HOST: "Acme.GHE.com" }, "https://api.acme.ghe.com", "https://acme.ghe.com"],
  [{ GHE_HOST: "https://api.acme.ghe.com/" }, "https://api.acme.ghe.com", "https://acme.ghe.com"],
  [{ GHE_HOST: " https://git.acme.test/api/v3 " }, "https://git.acme.test/api/v3", "https://git.acme.test"],
  [{ GHE_HOST: "http://git:8080/", GHE_PROTOCOL: "https" }, "http://git:8080/api/v3", "http://git:8080"],
  [{ GHE_HOST: "git:8080", GHE_PROTOCOL: "HTTP://" }, "http://git:8080/api/v3", "http://git:8080"],
])("finds GitHub from %o", (env, apiUrl, webUrl) => {
  expect(gitHubUrls(env)).toEqual({ apiUrl, webUrl });
});

it.each(["git hub", "ssh://git.acme.test"])("names GHE_HOST when it is %s", (GHE_HOST) => {
  expect(() => gitHubUrls({ GHE_HOST })).toThrow("GHE_HOST must be");
});
