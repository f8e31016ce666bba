import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { parseHTML } from "linkedom";
import { describe, expect, it, onTestFinished } from "vitest";
import { startStandIn } from "../../stand-in/index.js";
import { selfSignedCertificate } from "../operations/support/certificate.js";
import { freePort } from "../operations/support/cluster.js";
import { newOrganisation } from "../operations/support/scenes.js";
import { freshDatabase } from "../support/database.js";
import { run, scratchFolder, start } from "./spawn.js";

const post = (url, fields, headers = {}) =>
  fetch(url, { method: "POST", body: new URLSearchParams(fields), headers, redirect: "manual" });
const splice = (one, other) =>
  one
    .on("error", () => {})
    .pipe(other.on("error", () => {}))
    .pipe(one);

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

async function newGitHub() {
  const github = await startStandIn();
  onTestFinished(github.close);
  return github;
}

it("sets up under a path, outlasts 502s and reloads, and keeps the host and the install link", async () => {
  const github = await newGitHub();
  const database = await freshDatabase();
  onTestFinished(database.drop);
  const port = await freePort();
  const stripping = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith("/bots/review/")) return outgoing.writeHead(404).end();
    const inner = request({ host: "127.0.0.1", port, path: url.replace("/bots/review", ""), method, headers });
    inner.on("response", (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)));
    incoming.pipe(inner.on("error", () => outgoing.writeHead(502).end()));
  });
  const origin = `http://${await listening(stripping)}`;
  const publicUrl = `${origin}/bots/review`;
  const { GHE_HOST, GHE_PROTOCOL } = github.env;
  const cwd = scratchFolder();
  const env = { GHE_HOST, GHE_PROTOCOL, PUBLIC_URL: `${publicUrl}/`, HOST: "127.0.0.1", PORT: port, ...database.env };
  const server = start(["serve"], { cwd, env });

  const [setupUrl] = await server.printed(/http:\S+\/setup\/\S+/);
  const confirmation = await post(setupUrl, { organisation: "acme", publicUrl }, { origin });
  const form = parseHTML(await confirmation.text()).document.querySelector("form");
  const manifest = form.querySelector("input").getAttribute("value");
  expect(JSON.parse(manifest)).toMatchObject({
    hook_attributes: { url: `${publicUrl}/api/github/webhooks` },
    callback_urls: [`${publicUrl}/auth/callback`],
  });
  const doneUrl = (await post(form.getAttribute("action"), { manifest })).headers.get("location");
  const load = async (url = doneUrl) => (await fetch(url)).text();
  const again = parseHTML(await load(`${setupUrl}/done?code=spent`)).document.querySelector("a");
  expect(new URL(again.getAttribute("href"), doneUrl).href).toBe(setupUrl);
  github.faults.fail({ route: "app-manifests", status: 502, times: 3 });
  expect(await load()).toContain("reload this page");
  for (const page of [...(await Promise.all([load(), load()])), await load()]) {
    expect(page).toContain("/installations/new");
  }
  await server.printed(/installed nowhere. Open \S+\/installations\/new/);
  expect(await load()).toContain("/installations/new");

  expect(readFileSync(join(cwd, ".env"), "utf8")).toContain(`GHE_HOST="${GHE_HOST}"\nGHE_PROTOCOL="http"`);
  const { stdout } = await run(["doctor"], { cwd, env: database.env });
  expect(stdout).toMatch(/installed nowhere\n +Install it at \S+\/installations\/new/);
});

describe("a private certificate authority and a proxy", () => {
  async function guardedGitHub() {
    const github = await newGitHub();
    const cwd = scratchFolder();
    const { path: authority, ...identity } = selfSignedCertificate(cwd);
    const toStandIn = (socket) => splice(socket, connect(Number(new URL(github.url).port), "127.0.0.1"));
    const host = await listening(createTlsServer(identity, toStandIn));
    const tunnels = [];
    const proxy = createServer().on("connect", ({ url }, socket) => {
      tunnels.push(url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      splice(socket, connect(Number(host.split(":")[1]), "127.0.0.1"));
    });
    const env = { ...github.env, GHE_HOST: host, GHE_PROTOCOL: "https" };
    return { github, cwd, env, authority, tunnels, host, proxy: await listening(proxy) };
  }

  it("are read from .env by the operator's commands, and doctor names the variable", async () => {
    const { cwd, env, authority, tunnels, host, proxy } = await guardedGitHub();
    const doctor = async (lines) => {
      writeFileSync(join(cwd, ".env"), lines);
      return (await run(["doctor"], { cwd, env })).stdout;
    };
    expect(await doctor("")).toContain("Set NODE_EXTRA_CA_CERTS");
    const both = `NODE_EXTRA_CA_CERTS=${authority}\nHTTPS_PROXY=${proxy}\n`;
    expect([await doctor(`${both}NO_PROXY=127.0.0.1`), tunnels]).toEqual([expect.stringContaining("ok   cred"), []]);
    expect([await doctor(both), tunnels[0]]).toEqual([expect.stringContaining("ok   cred"), host]);
  });

  it("are read from the environment alone by the commands that take a token", async () => {
    const { github, cwd, env, authority, tunnels, proxy } = await guardedGitHub();
    const { repository } = newOrganisation(github, Date.now());
    const trusting = { ...env, NODE_EXTRA_CA_CERTS: authority, GITHUB_TOKEN: github.personalToken("ana"), HOME: cwd };
    const exportWith = (more) =>
      run(["export", repository.fullName, more ? "b.jsonl" : "a.jsonl"], {
        cwd,
        env: { ...trusting, ...more },
      });
    writeFileSync(join(cwd, ".env"), `HTTPS_PROXY=${proxy}`);
    expect([await exportWith(undefined), tunnels]).toMatchObject([{ status: 0 }, []]);
    expect(await exportWith({ https_proxy: `http://${proxy}` })).toMatchObject({ status: 0 });
    expect(tunnels).not.toEqual([]);
    expect((await exportWith({ HTTPS_PROXY: "http://me:secret@" })).stderr).toMatch(
      /^error: HTTPS_PROXY must be[^@]*$/,
    );
  });
});
