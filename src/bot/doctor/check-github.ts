import { statusOf } from "../../github/client/client.js";
import { GitHubApp } from "../../github/client/github-app.js";
import { DEFAULT_THROTTLE } from "../../github/client/rate-limits.js";
import { type Grants, type Registration, readRegistration } from "../../github/registration.js";
import { createLogger } from "../logger.js";
import type { AppSettings } from "../settings.js";
import { readManifest } from "../setup/manifest.js";
import type { Diagnosis } from "./diagnosis.js";

const ON_GITHUB = "In the app's settings on GitHub";

export async function checkGitHub(settings: AppSettings): Promise<Diagnosis[]> {
  const subject = "credentials";
  if (!settings.credentials) {
    return [{ subject, detail: "APP_ID is not set", fix: "Run `reviewgraph serve` to register the app." }];
  }
  let registration: Registration;
  try {
    const github = await GitHubApp.create(settings.credentials, DEFAULT_THROTTLE, createLogger("silent"));
    registration = await readRegistration(await github.asApp());
  } catch (error) {
    return [{ subject, detail: (error as Error).message, fix: fixFor(error as Error, settings) }];
  }
  return [
    {
      subject,
      detail: `GitHub knows the app as ${registration.name}, whose install link is ${registration.installUrl}`,
    },
    checkList("permissions", missingPermissions(registration), "grant"),
    checkList(
      "events",
      readManifest().default_events.filter((event) => !registration.events.includes(event)),
      "subscribe to",
    ),
    checkWebhook(registration, settings),
    checkDeliveries(registration.deliveryStatuses, settings),
    ...checkInstallations(registration),
  ];
}

function fixFor(error: Error, { apiUrl }: AppSettings): string {
  if ([401, 404].includes(statusOf(error) ?? 0)) {
    return "Check that APP_ID and the private key belong to the same app, and that this machine's clock is right.";
  }
  if (/certificate/.test(error.message)) return "Set NODE_EXTRA_CA_CERTS to a PEM file of your certificate authority.";
  return `Check that this machine can reach ${apiUrl}, through HTTPS_PROXY if need be, and that the app's webhook is active.`;
}

function missingPermissions({ permissions }: Grants): string[] {
  return Object.entries(readManifest().default_permissions)
    .filter(([name, level]) => permissions[name] !== level && permissions[name] !== "write")
    .map(([name, level]) => `${name} (${level})`);
}

function checkList(subject: string, missing: string[], verb: string): Diagnosis {
  if (missing.length === 0) return { subject, detail: "all that app.yml asks for" };
  return {
    subject,
    detail: `missing ${missing.join(", ")}`,
    fix: `${ON_GITHUB}, under "Permissions & events", ${verb} them.`,
  };
}

function checkWebhook({ webhook }: Registration, { webhookProxyUrl, publicUrl, webhookPath }: AppSettings): Diagnosis {
  const subject = "webhook";
  const url = webhook.url ?? "";
  const expected = webhookProxyUrl ?? (publicUrl ?? "") + webhookPath;
  // Behind some proxies the dashboard and the webhook have different hosts, so only the path must match.
  if (!url.endsWith(webhookProxyUrl ?? webhookPath)) {
    return {
      subject,
      detail: `GitHub delivers to "${url}"`,
      fix: `${ON_GITHUB}, make the webhook URL lead to ${expected}.`,
    };
  }
  if (webhook.contentType !== "json") {
    return { subject, detail: "deliveries are form-encoded", fix: "Set the webhook's content type to json." };
  }
  return { subject, detail: `GitHub delivers to ${url}` };
}

function checkDeliveries([latest]: number[], { webhookProxyUrl }: AppSettings): Diagnosis {
  const subject = "deliveries";
  if (webhookProxyUrl)
    return { subject, detail: "not checked: GitHub sees only the relay's answers, so read the app's log" };
  if (latest === undefined) return { subject, detail: "none yet" };
  if (latest >= 200 && latest < 300) return { subject, detail: "the latest one arrived" };
  const fix =
    latest === 401
      ? "Set WEBHOOK_SECRET to the webhook secret in the app's settings."
      : "Check that the app is running, that GitHub can reach the webhook URL, and that HOST is not localhost behind a remote proxy.";
  return { subject, detail: `the latest one got ${latest === 0 ? "no answer" : `HTTP ${latest}`}`, fix };
}

function checkInstallations(registration: Registration): Diagnosis[] {
  const subject = "installation";
  if (registration.installations.length === 0) {
    return [{ subject, detail: "the app is installed nowhere", fix: `Install it at ${registration.installUrl}` }];
  }
  const notAskedFor = missingPermissions(registration);
  return registration.installations.map((installation) => {
    const { account, suspended, settingsUrl } = installation;
    if (suspended) return { subject, detail: `${account} is suspended`, fix: `Unsuspend it at ${settingsUrl}.` };
    const pending = missingPermissions(installation).filter((permission) => !notAskedFor.includes(permission));
    if (pending.length === 0) return { subject, detail: account };
    return {
      subject,
      detail: `${account} has not accepted ${pending.join(", ")}`,
      fix: `An owner must accept at ${settingsUrl}.`,
    };
  });
}
