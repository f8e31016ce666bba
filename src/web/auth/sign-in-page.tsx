import { Problem } from "../components/blocks.js";
import { Document, type Markup } from "../components/document.js";
import type { Site } from "./site.js";

/**
 * Draws the sign-in page. Its link is absolute, so that the cookie is set on the host to which GitHub returns people.
 */
export function signInPage(site: Site, next: string, problem?: string): Markup {
  return (
    <Document title="Sign in" home={`${site.root}/`}>
      <section class="notice">
        <h1>See who reviews, and why</h1>
        <p class="muted">Sign in to see what is waiting for you, and how reviewers were picked.</p>
        {problem && <Problem>{problem} Try again.</Problem>}
        <a class="button" href={`${site.url}/auth/sign-in?${new URLSearchParams({ next })}`}>
          Sign in with GitHub
        </a>
        <p class="muted small">
          Outside the organisation that runs this app? GitHub answers 404 unless the app has been made public. You can
          still comment <code>/reviewgraph why LOGIN</code> on a pull request.
        </p>
      </section>
    </Document>
  );
}
