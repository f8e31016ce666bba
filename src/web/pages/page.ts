import type { Services } from "../../bot/services.js";
import { nameKey } from "../../history/people.js";
import type { Repository } from "../../store/repositories.js";
import type { Site } from "../auth/site.js";
import type { Owner, Viewer } from "../auth/viewers.js";
import type { Markup } from "../components/document.js";

export interface PageRequest {
  services: Services;
  site: Site;
  viewer: Viewer;
  parameters: Record<string, string | undefined>;
  /** From the address, or from the form that was posted. */
  query: Record<string, string | undefined>;
}

/** Undefined stands both for what does not exist and for what the viewer may not see. */
export type Page = (request: PageRequest) => Promise<Markup | undefined>;

/** The path to go on to once a form has been carried out, or a page that says why it was not. */
export type FormResult = { next: string } | { refusal: Markup };

/** A repository that the viewer may see. */
export interface VisibleRepository {
  owner: Owner;
  repository: Repository;
}

export function ownerNamedIn({ viewer, parameters }: PageRequest): Owner | undefined {
  return viewer.owners.find(({ login }) => nameKey(login) === nameKey(parameters.owner!));
}

export function repositoryNamedIn(request: PageRequest): VisibleRepository | undefined {
  const owner = ownerNamedIn(request);
  const repository = owner?.repositories.find(({ name }) => nameKey(name) === nameKey(request.parameters.name ?? ""));
  return owner && repository && { owner, repository };
}

export function ownerPath(site: Site, { login }: Owner): string {
  return `${site.root}/orgs/${encodeURIComponent(login)}`;
}

export function repositoryPath(site: Site, { owner, name }: Repository): string {
  return `${site.root}/repos/${encodeURIComponent(owner)}/${encodeURIComponent(name)}`;
}

export function personPath(site: Site, owner: Owner, login: string): string {
  return `${ownerPath(site, owner)}/people/${encodeURIComponent(login)}`;
}

export function teamPath(site: Site, owner: Owner, slug: string): string {
  return `${ownerPath(site, owner)}/teams/${encodeURIComponent(slug)}`;
}

/** The viewer's own absences. */
export function absencesPath(site: Site, owner: Owner): string {
  return `${ownerPath(site, owner)}/absences`;
}

export function pullPath(site: Site, repository: Repository, number: number): string {
  return `${repositoryPath(site, repository)}/pull/${number}`;
}

export function decisionPath(site: Site, id: number): string {
  return `${site.root}/decisions/${id}`;
}

/** On GitHub. */
export function pullUrl(repository: Repository, number: number): string {
  return `${repository.url}/pull/${number}`;
}

export function readId(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
