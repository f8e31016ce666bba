import type { Child, PropsWithChildren } from "hono/jsx";
import type { Repository } from "../../store/repositories.js";
import type { Site } from "../auth/site.js";
import type { Owner } from "../auth/viewers.js";
import { Document, type Markup } from "../components/document.js";
import { ownerPath, type PageRequest, repositoryPath } from "./page.js";

/** Draws a page for a signed-in viewer, with their login and the sign-out button at the top. */
export function Frame({
  request,
  title,
  children,
}: PropsWithChildren<{ request: PageRequest; title: string }>): Markup {
  const { site, viewer } = request;
  return (
    <Document title={title} home={`${site.root}/`} corner={<SignOut site={site} login={viewer.login} />}>
      {children}
    </Document>
  );
}

export function SignOut({ site, login }: { site: Site; login?: string }): Markup {
  return (
    <form method="post" action={`${site.root}/auth/sign-out`}>
      <span class="muted small">{login}</span>
      <button type="submit" class="quiet">
        Sign out
      </button>
    </form>
  );
}

/**
 * Draws links such as "acme / api / Owners". The owner is a link only for members, since only they can open its page.
 */
export function Breadcrumb(props: {
  request: PageRequest;
  owner: Owner;
  repository?: Repository;
  here?: Child;
}): Markup {
  const { request, owner, repository, here } = props;
  const steps = [
    owner.isMember ? <a href={ownerPath(request.site, owner)}>{owner.login}</a> : owner.login,
    repository && (here ? <a href={repositoryPath(request.site, repository)}>{repository.name}</a> : repository.name),
    here,
  ];
  return (
    <nav class="muted small" aria-label="Breadcrumb">
      {steps.filter(Boolean).map((step, position) => [position > 0 && " / ", step])}
    </nav>
  );
}
