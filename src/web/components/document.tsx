// This folder has the pieces of HTML that the dashboard and the reports share. This file draws the page around them.
import { createHash } from "node:crypto";
import { raw } from "hono/html";
import type { Child, PropsWithChildren } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { STYLESHEET } from "./stylesheet.js";

export type Markup = JSX.Element;

/** The content security policy lets a page run no script and fetch nothing. It allows our stylesheet by its hash. */
export const CONTENT_POLICY: string = [
  "default-src 'none'",
  `style-src 'sha256-${createHash("sha256").update(STYLESHEET).digest("base64")}'`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'self'",
].join("; ");

const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 22 22" width="22" height="22" aria-hidden="true" fill="#4f7be0">
<path d="M17 4 5 11l12 7" fill="none" stroke="#4f7be0" stroke-width="1.6"/>
<circle cx="5" cy="11" r="4"/><circle cx="17" cy="4" r="3"/><circle cx="17" cy="18" r="3"/></svg>`;

/** Draws a whole page. The logo links to `home` if that is given, and `corner` goes at the top right. */
export function Document(props: PropsWithChildren<{ title: string; home?: string; corner?: Child }>): Markup {
  const Brand = props.home ? "a" : "span";
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <meta http-equiv="content-security-policy" content={CONTENT_POLICY} />
          <title>{`${props.title} · Reviewgraph`}</title>
          <link rel="icon" href={`data:image/svg+xml,${encodeURIComponent(LOGO)}`} />
          <style>{raw(STYLESHEET)}</style>
        </head>
        <body>
          <a class="unseen" href="#content">
            Skip to the content
          </a>
          <header class="masthead">
            <div>
              <Brand class="brand" href={props.home}>
                {raw(LOGO)}Reviewgraph
              </Brand>
              {props.corner}
            </div>
          </header>
          <main id="content">{props.children}</main>
        </body>
      </html>
    </>
  );
}
