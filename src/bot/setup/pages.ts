import { html } from "hono/html";
import type { Manifest } from "./manifest.js";

type SetupHtml = ReturnType<typeof html>;

export interface Answers {
  organisation: string;
  name: string;
  publicUrl: string;
}

function page(title: string, content: SetupHtml): SetupHtml {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta name="color-scheme" content="light dark" />
      <title>${title}</title>
      <style>
        body { font: 16px/1.5 system-ui, sans-serif; max-width: 36rem; margin: 3rem auto; padding: 0 1rem; }
        label, small { display: block; }
        label { margin: 1.25rem 0; }
        input { font: inherit; width: 100%; box-sizing: border-box; padding: 0.4rem; }
        button { font: inherit; padding: 0.5rem 1.25rem; }
        [role="alert"] { border-left: 4px solid #d33; padding-left: 0.75rem; }
      </style>
      <h1>${title}</h1>
      ${content}
    </html>`;
}

export function questionsPage(answers: Answers, options: { relay?: string; problem?: string }): SetupHtml {
  const addressHint = options.relay
    ? `Webhooks will come through ${options.relay}. This address is for the dashboard.`
    : "GitHub must be able to reach it. With no such address, restart with WEBHOOK_PROXY_URL set to a relay of your choice.";
  return page(
    "Set up Reviewgraph",
    html`${options.problem && html`<p role="alert">${options.problem}</p>`}
      <form method="post">
        <label>Organisation <input name="organisation" value="${answers.organisation}" />
          <small>Its login on GitHub. Leave it empty for your own account.</small></label>
        <label>App name <input name="name" value="${answers.name}" maxlength="34" />
          <small>It must be unique on GitHub. Left empty, it is made from the organisation's.</small></label>
        <label>This server's address <input name="publicUrl" type="url" required value="${answers.publicUrl}"
          placeholder="https://reviewgraph.example.com" /><small>${addressHint}</small></label>
        <button>Continue</button>
      </form>`,
  );
}

export function confirmationPage(registration: { action: string; webhookUrl: string; manifest: Manifest }): SetupHtml {
  const { action, webhookUrl, manifest } = registration;
  const permissions = Object.entries(manifest.default_permissions);
  return page(
    "Register the app",
    html`<p>GitHub will create a private app that sends webhooks to <code>${webhookUrl}</code>. It may:</p>
      <ul>${permissions.map(([subject, level]) => html`<li>${level} ${subject.replace("_", " ")}</li>`)}</ul>
      <form method="post" action="${action}">
        <input type="hidden" name="manifest" value="${JSON.stringify(manifest)}" />
        <button>Register on GitHub</button>
      </form>`,
  );
}

export function donePage(installUrl: string): SetupHtml {
  return page(
    "The app is registered",
    html`<p>Its credentials are saved in <code>.env</code>, and Reviewgraph is starting.</p>
      <p><a href="${installUrl}">Install it on your repositories</a></p>`,
  );
}

export function failedPage(cause: string, start: string, codeIsSpent: boolean): SetupHtml {
  const advice = codeIsSpent
    ? html`GitHub no longer hands over this app's credentials. Delete the app in your settings on GitHub, and
      <a href="${start}">start again</a>.`
    : html`Nothing is lost. Keep Reviewgraph running, and <a href="">reload this page</a> within the hour.`;
  return page("Setup is not finished", html`<p role="alert">${cause}</p><p>${advice}</p>`);
}
