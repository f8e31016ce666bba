import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { describe, expect, it, onTestFinished } from "vitest";
import { DAY } from "../../src/history/time.js";
import { createWeb } from "../../src/web/web.js";
import { useScenes } from "../bot/scene.js";
import { API_TOKEN, callApi } from "./api-client.js";

const scene = useScenes({ app: { pages: createWeb }, env: { API_TOKEN } });

/** In `path`, ORG stands for the organisation. */
const call = (world, path: string, method?: string, body?: unknown) =>
  callApi(world.appUrl, path.replace("ORG", world.owner), method, body);
const list = async (world, path: string) => (await call(world, path)).body.items;
const book = (world, body) => call(world, "/orgs/ORG/absences", "POST", body);

describe("the token", () => {
  it("is needed for every call, and nothing is served where none is set", async () => {
    const { appUrl, owner, services } = await scene();
    const path = `/api/v1/orgs/${owner}/absences`;
    for (const authorization of ["", "Bearer ", "Bearer wrong", `Basic ${API_TOKEN}`, `Bearer ${API_TOKEN}x`]) {
      for (const method of ["GET", "POST"])
        expect((await fetch(appUrl + path, { method, headers: { authorization } })).status).toBe(401);
    }
    const headers = { authorization: `Bearer ${API_TOKEN}` };
    const statusWith = async (settings) =>
      (await createWeb({ ...services, settings: { ...services.settings, ...settings } }).request(path, { headers }))
        .status;
    expect(await statusWith({ apiToken: undefined })).toBe(404);
    expect(await statusWith({ oauth: undefined })).toBe(200);
  });
});

describe("lists", () => {
  it("gives what waits, the load, decisions and findings, each as its OpenAPI schema says", async () => {
    const world = await scene({
      config: "count: 1\npool: [bob]",
      teams: { core: { members: ["bob", "cy"] } },
      files: { CODEOWNERS: "/gone/ @cy" },
      others: { web: { config: "mode: off" } },
    });
    const first = await world.open({ title: "First" });
    (await world.open({ title: "Sent back" })).review("bob", "changes_requested");
    await world.open({ title: "Elsewhere", reviewers: ["dee"] }, world.others.web);
    await book(world, { login: "fay" });

    const titles = async (query: string) => (await list(world, `/orgs/ORG/waiting?${query}`)).map(({ title }) => title);
    expect((await list(world, "/orgs/ORG/waiting"))[0]).toEqual({
      ...{ repository: `${world.owner}/api`, number: first.number, title: "First", author: "ana", urgent: false },
      ...{ turn: "reviewers", reviewers: ["bob"], teams: [], since: expect.stringMatching(/^2026-06-01T09:01/) },
      url: expect.stringMatching(`/api/pull/${first.number}$`),
      why: expect.stringContaining("bob was requested by the bot"),
      nextStep: expect.any(String),
    });
    expect(await titles("")).toEqual(["First", "Elsewhere"]);
    expect(await titles("list=author")).toEqual(["Sent back"]);
    expect(await titles("repository=WEB")).toEqual(["Elsewhere"]);
    expect(await titles(`team=@${world.owner}/Core`)).toEqual(["First"]);
    expect(await titles("reviewer=@Bob&list=all")).toEqual(["First", "Sent back"]);
    expect(await list(world, "/orgs/ORG/load")).toContainEqual({
      login: "bob",
      openReviews: 1,
      requests: 2,
      previousRequests: 0,
    });
    expect(await list(world, `/repos/ORG/api/decisions?pull=${first.number}`)).toMatchObject([
      { mode: "request", picked: ["bob"], reviewers: [] },
    ]);
    expect(await list(world, "/repos/ORG/api/owners")).toContainEqual(
      expect.objectContaining({ kind: "no-files", line: 1, path: "/gone/" }),
    );

    const { paths } = (await call(world, "/openapi.json")).body;
    const ajv = addFormats.default(new Ajv2020());
    const lists = Object.entries<{ get }>(paths).filter(([, { get }]) => get);
    expect(lists).toHaveLength(5);
    for (const [template, { get }] of lists) {
      const path = template.replace("{owner}", "ORG").replace("{name}", "api");
      const whole = (await call(world, path)).body;
      const { schema } = get.responses[200].content["application/json"];
      expect(ajv.validate(schema, whole), ajv.errorsText()).toBe(true);
      expect(ajv.validate(schema, { ...whole, items: [{}] })).toBe(false);
      expect(get.parameters.map(({ name }) => name)).toEqual(expect.arrayContaining(["owner", "limit", "cursor"]));
      const paged = [];
      for (let next = `${path}?limit=1`; next; ) {
        const { body } = await call(world, next);
        expect(body.items).toHaveLength(1);
        paged.push(...body.items);
        next = body.next;
      }
      expect(paged).toEqual(whole.items);
    }
  });

  it("names the cause of each refusal, and stores nothing", async () => {
    const world = await scene({ teams: { hidden: { members: ["bob"], secret: true } } });
    world.github.user("stranger");
    const answer = ({ status, body }) => `${status} ${body.error}`;
    for (const [path, expected] of Object.entries({
      "/orgs/nowhere/load": /^404 .*not installed.*nowhere/,
      "/orgs/%00/load": /^400 .*printable/,
      "/repos/ORG/none/decisions": /^404 .*called none/,
      "/repos/ORG/api/decisions?pull=99999999999": /^400 pull: /,
      "/repos/ORG/api/decisions?cursor=1e30": /^400 cursor: /,
      "/orgs/ORG/waiting?limit=501": /^400 limit: .*500/,
      "/orgs/ORG/waiting?repo=api": /^400 .*"repo"/,
      "/orgs/ORG/waiting?team=hidden": /^404 .*no visible team/,
      "/orgs/ORG/waiting?reviewer=bbo": /^404 Nobody called bbo/,
      "/nothing": /^404 .*openapi.json/,
    }))
      expect(answer(await call(world, path))).toMatch(expected);
    for (const [body, expected] of [
      ["{", /^400 .*not JSON/],
      [{ login: "bob", to: "2026-06-09" }, /^400 .*"to"/],
      [{ login: "bob", until: "2026-02-30" }, /^400 until: must be a date/],
      [{ login: "bob", until: "2026-05-31" }, /^400 .*has passed/],
      [{ login: "bob", from: "2026-06-09", until: "2026-06-08" }, /^400 .*before the first/],
      [{ login: "bob", until: "2062-06-08" }, /^400 .*within 5 years/],
      [{ login: "stranger" }, /^404 Nobody called stranger/],
      [{ login: "b".repeat(20_000) }, /^413 .*16 KB/],
    ] as const)
      expect(answer(await book(world, body))).toMatch(expected);
    expect(await list(world, "/orgs/ORG/absences")).toEqual([]);
  });
});

describe("absences", () => {
  it("hands over the reviews of someone who is booked away, and asks them again once that is cancelled", async () => {
    const world = await scene({ config: "count: 1\npool: [bob, cy]\nspreadLoad: 0" });
    const pull = await world.open();
    expect(pull.requested).toEqual(["bob"]);
    const { status, body } = await book(world, { login: "@Bob", until: "2026-06-30" });
    expect([status, body]).toMatchObject([201, { login: "bob", from: "2026-06-01", until: "2026-06-30" }]);
    await world.settle();
    expect(pull.requested).toEqual(["cy"]);

    await book(world, { login: "cy" });
    await world.settle();
    const later = await world.open();
    expect(later.requested).toEqual([]);
    const other = await scene();
    world.clock.now += DAY;
    expect((await call(other, `/orgs/ORG/absences/${body.id}`, "DELETE")).status).toBe(404);
    expect((await call(world, `/orgs/ORG/absences/${body.id}`, "DELETE")).status).toBe(204);
    await world.settle();
    expect(later.requested).toEqual(["bob"]);
    expect((await call(world, `/orgs/ORG/absences/${body.id}`, "DELETE")).status).toBe(404);
  });

  it("takes a body that is sent in chunks, up to the same limit", async () => {
    const { appUrl, owner } = await scene();
    const send = async (login: string) => {
      const body = new Blob([JSON.stringify({ login })]).stream();
      const options = { method: "POST", headers: { authorization: `Bearer ${API_TOKEN}` }, body, duplex: "half" };
      return (await fetch(`${appUrl}/api/v1/orgs/${owner}/absences`, options)).status;
    };
    expect([await send("bob"), await send("b".repeat(20_000))]).toEqual([201, 413]);
  });

  it("repeats nothing, corrects by the first day, and cancels only the one that is named", async () => {
    const world = await scene({ config: "absences: [{ who: dee, until: 2026-06-03 }]" });
    const days = async () =>
      (await list(world, "/orgs/ORG/absences?login=bob")).map(({ from, until }) => `${from} ${until}`);
    await world.say(await world.open(), "bob", "/reviewgraph away until 2026-06-05");
    const july = { login: "bob", from: "2026-07-01", until: "2026-07-09" };
    const { id } = (await book(world, july)).body;
    expect((await book(world, july)).body.id).toBe(id);
    const corrected = (await book(world, { ...july, until: "2026-07-03" })).body;
    await book(world, { login: "bob", from: "2026-07-02" });
    expect(await days()).toEqual(["2026-06-01 2026-06-05", "2026-07-01 2026-07-03", "2026-07-02 null"]);
    const all = await list(world, "/orgs/ORG/absences");
    expect(all.at(-1)).toMatchObject({ id: null, login: "dee", from: null, repositories: [`${world.owner}/api`] });
    await call(world, `/orgs/ORG/absences/${corrected.id}`, "DELETE");
    expect(await days()).toEqual(["2026-06-01 2026-06-05", "2026-07-02 null"]);
    await call(world, `/orgs/ORG/absences/${all[0].id}`, "DELETE");
    await book(world, july);
    expect(await days()).toEqual(["2026-07-01 2026-07-09", "2026-07-02 null"]);
  });
});

describe("the guide's recipes", () => {
  const guide = readFileSync("docs/guide/api.md", "utf8");

  /** Saves the guide's script of this name in a new folder. */
  function recipe(world, name: string, env = {}) {
    const cwd = mkdtempSync(join(tmpdir(), "reviewgraph-recipe-"));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    writeFileSync(join(cwd, name), new RegExp(`\`\`\`js\n(// ${name}\n.*?)\`\`\``, "s").exec(guide)![1]);
    const variables = { REVIEWGRAPH_URL: world.appUrl, ORG: world.owner, API_TOKEN, ...env };
    return { cwd, run: (word: string) => promisify(execFile)(process.execPath, [name, word], { cwd, env: variables }) };
  }

  it("posts a team's waiting reviews to Slack", async () => {
    const world = await scene({ config: "mode: off", teams: { payments: { members: ["bob"] } } });
    const posts = [];
    const slack = createServer(async (request, response) => response.end(posts.push(await json(request)) && "ok"));
    await once(slack.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void slack.close());
    const { run } = recipe(world, "to-slack.mjs", {
      SLACK_WEBHOOK_URL: `http://127.0.0.1:${(slack.address() as AddressInfo).port}`,
    });
    await world.open({ title: "Fix <!channel>", reviewers: ["bob"] });
    await world.open({ title: "Another team's", reviewers: ["cy"] });
    await run("payments");
    expect(posts).toEqual([
      { text: expect.stringMatching(/^• <http\S+\/pull\/13\|Fix &lt;!channel&gt;> has waited -?\d+ h for bob$/) },
    ]);
  });

  it("books leave from an HR export, and cancels what leaves the export", async () => {
    const world = await scene();
    const { cwd, run } = recipe(world, "from-hr.mjs");
    const sync = (leave) => {
      writeFileSync(join(cwd, "leave.json"), JSON.stringify(leave));
      return run("leave.json");
    };
    const away = async () => (await list(world, "/orgs/ORG/absences")).map(({ login, until }) => `${login} ${until}`);
    const [bob, cy] = JSON.parse(/```json\n(.*?)```/s.exec(guide)![1]);
    await book(world, { login: "dee" });
    expect((await sync([{ login: "leaver" }, bob, cy])).stderr).toContain("leaver: Nobody called");
    expect(await away()).toEqual(["bob 2026-06-12", "cy 2026-07-17", "dee null"]);
    await sync([bob]);
    expect(await away()).toEqual(["bob 2026-06-12", "dee null"]);
  });
});
