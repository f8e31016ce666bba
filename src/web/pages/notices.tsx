import type { PropsWithChildren } from "hono/jsx";
import type { Time } from "../../history/time.js";
import type { Site } from "../auth/site.js";
import { Document, type Markup } from "../components/document.js";
import { dateAndTime } from "../components/format.js";
import { SignOut } from "./frame.js";

function Notice(props: PropsWithChildren<{ site: Site; isSignedIn: boolean; title: string }>): Markup {
  const { site, isSignedIn, title, children } = props;
  return (
    <Document title={title} home={`${site.root}/`} corner={isSignedIn && <SignOut site={site} />}>
      <section class="notice">
        <h1>{title}</h1>
        <p class="muted">{children}</p>
        <a href={`${site.root}/`}>Home</a>
      </section>
    </Document>
  );
}

export function missingPage(site: Site, isSignedIn: boolean): Markup {
  return (
    <Notice site={site} isSignedIn={isSignedIn} title="Not found">
      This page does not exist, or you do not have access to it. New access shows within minutes.
    </Notice>
  );
}

export function failurePage(site: Site, isSignedIn: boolean, limitedUntil: Time | undefined): Markup {
  return limitedUntil ? (
    <Notice site={site} isSignedIn={isSignedIn} title="GitHub's rate limit is reached">
      This page needs an answer from GitHub, which takes no more calls for now. Try again after{" "}
      {dateAndTime(limitedUntil)}.
    </Notice>
  ) : (
    <Notice site={site} isSignedIn={isSignedIn} title="Something went wrong">
      GitHub or the database may be out of reach. Try again shortly. The app's log has the cause.
    </Notice>
  );
}
