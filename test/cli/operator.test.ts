import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startStandIn } from "../../stand-in/index.js";
import { freshDatabase } from "../support/database.js";
import { useRig } from "../support/rig.js";
import { run, scratchFolder, start } from "./spawn.js";

const post = (url: string, fields: Record<string, string>) =>
  fetch(url, { method: "POST", body: new URLSearchParams(fields) });

describe("serve", () => {
  it("leads from no credentials to a running, private app with the least permissions", async () => {
    const github = await startStandIn({ validate: true });
    const database = await freshDatabase();
    onTestFinished(() => github.close().then(database.drop));
    const cwd = scratchFolder();
    writeFileSync(join(cwd, ".env"), "\uFEFFMETRICS_TOKEN=kept\r\nAPP_ID=\r\n");
    const { GHE_HOST, GHE_PROTOCOL } = github.env;
    const server = start(["serve"], {
      cwd,
      env: { GHE_HOST, GHE_PROTOCOL, HOST: "127.0.0.1", PORT: "0", ...database.env },
    });

    const [setupUrl] = await server.printed(/http:\S+\/setup\/\S+/);
    expect((await fetch(new URL("/healthz", setupUrl))).status).toBe(200);
    expect((await fetch(new URL("/setup/guess", setupUrl))).status).toBe(503);
    const refused = await post(setupUrl, { organisation: "<b>acme", publicUrl: "https://bot.example.com" });
    expect(refused.status).toBe(400);
    expect(await refused.text()).not.toContain("<b>");

    const confirmation = await post(setupUrl, { organisation: "@acme", publicUrl: "https://bot.example.com/" });
    const form = parseHTML(await confirmation.text()).document.querySelector("form");
    expect(form.getAttribute("action")).toBe(`${github.url}/organizations/acme/settings/apps/new`);
    const done = await post(form.getAttribute("action"), {
      manifest: form.querySelector("input").getAttribute("value"),
    });
    expect(await done.text()).toContain("/installations/new");
    expect(github.app.manifest).toMatchObject({
      public: false,
      hook_attributes: { url: "https://bot.example.com/api/github/webhooks" },
      callback_urls: ["https://bot.example.com/auth/callback"],
    });
    const writes = Object.keys(github.app.permissions).filter((name) => github.app.permissions[name] === "write");
    expect(writes).toEqual(["pull_requests", "checks"]);
    expect(statSync(join(cwd, ".env")).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(cwd, ".env"), "utf8")).toContain("METRICS_TOKEN=kept");

    const [, url] = await server.printed(/"url":"([^"]+)".*is listening/);
    expect((await fetch(`${url}/metrics`, { headers: { authorization: "Bearer kept" } })).status).toBe(200);
    github.webhooks.setTargets(`${url}/api/github/webhooks`);
    github.createOrganization("acme", { members: ["ana", "bob"] });
    const repository = github.createRepository("acme/api", { collaborators: ["ana", "bob"] });
    repository.push({ by: "bob", files: ["src/a.ts"] });
    github.install("acme");
    const pull = repository.openPull({ author: "ana", files: ["src/a.ts"] });
    await vi.waitFor(() => expect(pull.requested).toContain("bob"), { timeout: 60_000 });

    server.child.kill("SIGTERM");
    const { status, stdout, stderr } = await server.finished;
    expect([status, stdout]).toEqual([0, ""]);
    expect(stderr).not.toContain(github.app.webhookSecret);
    expect(github.violations).toEqual([]);
  });

  it.each([
    [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET is not set"],
    [{ WEBHOOK_SECRET: "development" }, "WEBHOOK_SECRET is not set"],
    [{ PRIVATE_KEY: "" }, "neither PRIVATE_KEY nor PRIVATE_KEY_PATH"],
    [{ APP_ID: "" }, "APP_ID is not set"],
    [{ PORT: "http" }, "PORT: must be a port number"],
  ])("refuses to start with %j", async (change, message) => {
    const github = await startStandIn();
    onTestFinished(() => github.close());
    const { status, stderr } = await run(["serve"], { cwd: scratchFolder(), env: { ...github.env, ...change } });
    expect(status).toBe(1);
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});

describe("beside a running app", () => {
  const rig = useRig();
  const operate = (words: string[], env = {}) => run(words, { cwd: scratchFolder(), env: { ...rig().env, ...env } });

  it("doctor passes a sound app, and names the fix for each fault", async () => {
    const { github } = rig();
    github.createOrganization("acme", { members: ["ana"] });
    github.install("acme");
    await rig().settled();
    const sound = await operate(["doctor"]);
    expect(sound.stdout).not.toContain("FIX");
    expect(sound.stdout).toMatch(/credentials.*permissions.*events.*webhook.*installation.*database.*queue/s);
    expect(sound.status).toBe(0);

    const { permissions, events } = github.app;
    Object.assign(github.app, { permissions: { ...permissions, checks: "read" }, events: events.slice(1) });
    const faulty = await operate(["doctor"], { WEBHOOK_PATH: "/hooks" });
    Object.assign(github.app, { permissions, events });
    expect(faulty.stdout).toContain("FIX  permissions: missing checks (write)");
    expect(faulty.stdout).toContain("FIX  events: missing pull_request\n");
    expect(faulty.stdout).toContain("FIX  webhook");
    expect(faulty.status).toBe(1);

    const stranger = await operate(["doctor"], { APP_ID: "7" });
    expect(stranger.stdout).toContain("belong to the same app");
  });

  it("erase removes a person, typed in any way, and says when nobody has that name", async () => {
    const { github, app } = rig();
    github.createOrganization("beta", { members: ["eve", "Finn"] });
    const repository = github.createRepository("beta/api", { collaborators: ["eve", "Finn"] });
    github.install("beta");
    repository.openPull({ author: "eve", files: ["a.ts"] }).review("Finn");
    await rig().settled();
    const stored = () => app.services.database.sql("select from people where login = 'Finn'");
    expect(await stored()).toHaveLength(1);

    expect((await operate(["erase", "@finn"])).stdout).toContain("Erased Finn");
    expect(await stored()).toHaveLength(0);
    expect(await operate(["erase", "finn"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Nobody is stored"),
    });
  });
});
