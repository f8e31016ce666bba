import { type Client, statusOf } from "./client/client.js";
import { plainClient } from "./client/plain-client.js";

export interface Grants {
  permissions: Record<string, string | undefined>;
  events: string[];
}

/** How the app is set up on GitHub. */
export interface Registration extends Grants {
  name: string;
  installUrl: string;
  webhook: { url?: string; contentType?: string };
  installations: (Grants & { account: string; suspended: boolean; settingsUrl: string })[];
  /** The HTTP status that each of the latest deliveries got, newest first; 0 for no answer. */
  deliveryStatuses: number[];
}

export interface NewApp {
  /** The app's credentials, keyed by environment variable, such as APP_ID. */
  variables: Record<string, string>;
  installUrl: string;
}

const DELIVERIES_READ = 20;

function installUrlOf(app: { html_url: string }): string {
  return `${app.html_url}/installations/new`;
}

export async function readInstallUrl(app: Client): Promise<string> {
  return installUrlOf((await app.rest.apps.getAuthenticated()).data!);
}

/** Trades the code that ends the manifest flow for the app's credentials, with a second try if GitHub fails. */
export async function convertManifest(apiUrl: string, code: string): Promise<NewApp> {
  const convert = () => plainClient(apiUrl, undefined).rest.apps.createFromManifest({ code });
  const { data: app } = await convert().catch((error) =>
    (statusOf(error) ?? 0) >= 500 ? convert() : Promise.reject(error),
  );
  return {
    variables: {
      APP_ID: String(app.id),
      PRIVATE_KEY: Buffer.from(app.pem).toString("base64"),
      WEBHOOK_SECRET: app.webhook_secret ?? "",
      GITHUB_CLIENT_ID: app.client_id,
      GITHUB_CLIENT_SECRET: app.client_secret,
    },
    installUrl: installUrlOf(app),
  };
}

export async function readRegistration(app: Client): Promise<Registration> {
  const { data: facts } = await app.rest.apps.getAuthenticated();
  const [webhook, installations, deliveries] = await Promise.all([
    app.rest.apps.getWebhookConfigForApp(),
    app.paginate(app.rest.apps.listInstallations, { per_page: 100 }),
    app.rest.apps.listWebhookDeliveries({ per_page: DELIVERIES_READ }),
  ]);
  return {
    name: facts!.name,
    installUrl: installUrlOf(facts!),
    permissions: facts!.permissions,
    events: facts!.events,
    webhook: { url: webhook.data.url, contentType: webhook.data.content_type },
    installations: installations.map(({ id, account, target_type, permissions, events, suspended_at, html_url }) => ({
      account: account?.login ?? String(id),
      // A user has no members, so GitHub leaves that permission out of their installation.
      permissions: target_type === "User" ? { members: "read", ...permissions } : permissions,
      events,
      suspended: suspended_at !== null,
      settingsUrl: html_url,
    })),
    deliveryStatuses: deliveries.data.map((delivery) => delivery.status_code),
  };
}
