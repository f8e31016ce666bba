// This folder has the dashboard's pages, and the queries that they share with the API. This file says what a page is,
// and builds the address of each.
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
  /** The parameters of the address's query, or the fields of the form that was posted. */
  query: Record<string, string | undefined>;
}

/** A page returns undefined, for a 404, both when its subject does not exist and when the viewer may not see it. */
export type Page = (request: PageRequest) => Promise<Markup | undefined>;

/** A form returns the path to redirect to if it succeeded, or else a page that says why it was refused. */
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

/** Returns the path of the page on which viewers book their own absences. */
export function absencesPath(site: Site, owner: Owner): string {
  return `${ownerPath(site, owner)}/absences`;
}

export function pullPath(site: Site, repository: Repository, number: number): string {
  return `${repositoryPath(site, repository)}/pull/${number}`;
}

export function decisionPath(site: Site, id: number): string {
  return `${site.root}/decisions/${id}`;
}

/** Returns the pull request's address on GitHub. */
export function pullUrl(repository: Repository, number: number): string {
  return `${repository.url}/pull/${number}`;
}

/** Returns the whole number that `text` spells, or undefined if it is anything else. */
export function readId(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
