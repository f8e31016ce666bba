import type { Child, PropsWithChildren } from "hono/jsx";
import type { Site } from "../auth/site.js";
import { Document, type Markup } from "../components/document.js";
import { ownerPath, type PageRequest, type Place, repositoryPath } from "./page.js";

/** A page for someone who is signed in. */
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

/** The way from an owner down to a repository, and on to `here`. Only a member has a page for the owner. */
export function Trail({ request, place, here }: { request: PageRequest; place: Place; here?: Child }): Markup {
  const { site } = request;
  const { owner, repository } = place;
  return (
    <nav class="muted small" aria-label="Breadcrumb">
      {owner.isMember ? <a href={ownerPath(site, owner)}>{owner.login}</a> : owner.login}
      {" / "}
      {here ? [<a href={repositoryPath(site, repository)}>{repository.name}</a>, " / ", here] : repository.name}
    </nav>
  );
}
