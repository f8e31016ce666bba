import { randomBytes } from "node:crypto";
import { connect, type Database } from "#built/store/database/database.js";
import { openDatabase } from "#built/store/database/open.js";
import { saveInstallation } from "#built/store/installations.js";
import { untilSettled } from "../../demo/rig.js";
import { type StandIn, startStandIn } from "../../stand-in/index.js";
import { type Server, startServer } from "./processes.js";

export const WEBHOOK_PATH: string = "/api/github/webhooks";
export const API_TOKEN: string = "token-for-the-benchmark";

/** An organisation on a GitHub stand-in that has installed the app, and a database of its own. */
export interface Site {
  organisation: string;
  installationId: number;
  github: StandIn;
  database: Database;
  /** Starts the app in a process of its own. Stopping it switches webhooks off. */
  launchApp(): Promise<Server>;
  /** Also waits out the catching up that follows a start. */
  startApp(): Promise<Server>;
  settled(): Promise<void>;
  close(): Promise<void>;
}

export async function openSite(serverUrl: string, organisation: string): Promise<Site> {
  const name = `reviewgraph_bench_${randomBytes(6).toString("hex")}`;
  const server = connect({ connectionString: serverUrl }, console.error);
  await server.sql(`create database ${name}`);
  const databaseUrl = Object.assign(new URL(serverUrl), { pathname: name }).href;
  const database = await openDatabase({ databaseUrl, dataDir: "" }, () => {});
  const github = await startStandIn({ hourlyLimit: 1_000_000 });
  const account = { id: github.createOrganization(organisation).id, login: organisation };
  const installationId = github.install(organisation).id;
  await saveInstallation(database.sql, { id: installationId, account, isOrganisation: true, suspended: false });
  const settled = (): Promise<void> => untilSettled(github, database.sql);
  const launchApp = async (): Promise<Server> => {
    const app = await startServer("app-process.ts", { ...github.env, DATABASE_URL: databaseUrl, API_TOKEN });
    github.webhooks.setTargets(app.url + WEBHOOK_PATH);
    return {
      url: app.url,
      stop() {
        github.webhooks.setTargets([]);
        return app.stop();
      },
    };
  };
  return {
    organisation,
    installationId,
    github,
    database,
    settled,
    launchApp,
    async startApp() {
      const app = await launchApp();
      await settled();
      return app;
    },
    async close() {
      await Promise.all([github.close(), database.close()]);
      await server.sql(`drop database ${name} with (force)`);
      await server.close();
    },
  };
}
