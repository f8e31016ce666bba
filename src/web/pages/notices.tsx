// The pages and alerts that are shown when a request cannot be answered.
import type { PropsWithChildren } from "hono/jsx";
import type { Services } from "../../bot/services.js";
import { RateLimited } from "../../github/client/rate-limits.js";
import type { Time } from "../../history/time.js";
import type { Repository } from "../../store/repositories.js";
import type { Site } from "../auth/site.js";
import { Problem } from "../components/blocks.js";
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
      This page does not exist, or you do not have access to it. If you were just given access, try again in two
      minutes.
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

export function tooLargePage(site: Site): Markup {
  return (
    <Notice site={site} isSignedIn title="That is too much text">
      Go back, and give fewer paths or name their directories.
    </Notice>
  );
}

/**
 * Draws `answer`, which calls GitHub. If the quota is low, draws an alert instead, and keeps it for real pull requests.
 */
export async function sparingQuota(
  { github }: Services,
  { installationId }: Repository,
  answer: () => Promise<Markup>,
): Promise<Markup> {
  try {
    (await github.asInstallation(installationId)).limits.requireSpareQuota();
    return await answer();
  } catch (error) {
    if (!(error instanceof RateLimited)) throw error;
    return (
      <Problem>
        GitHub's quota is running low, and is kept for real pull requests. Try again after {dateAndTime(error.until)}.
      </Problem>
    );
  }
}
