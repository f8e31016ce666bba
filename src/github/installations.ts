import type { InstallationFacts, RepositoryFacts } from "../history/snapshot.js";
import { type Client, unless } from "./client/client.js";

export function listInstallationIds(app: Client): Promise<number[]> {
  return app.paginate(app.rest.apps.listInstallations, { per_page: 100 }, ({ data }) => data.map(({ id }) => id));
}

/** Returns an installation, or undefined if the app has been uninstalled. */
export async function readInstallation(app: Client, id: number): Promise<InstallationFacts | undefined> {
  const answer = await unless([404], app.rest.apps.getInstallation({ installation_id: id }));
  const account = answer?.data.account;
  // An installation on an enterprise has no login, and no repositories.
  if (!answer || !account || !("login" in account)) return undefined;
  return {
    id,
    account: { id: account.id, login: account.login },
    isOrganisation: account.type === "Organization",
    suspended: answer.data.suspended_at !== null,
  };
}

export async function listInstalledRepositories(client: Client): Promise<RepositoryFacts[]> {
  const repositories = await client.paginate(client.rest.apps.listReposAccessibleToInstallation, { per_page: 100 });
  return repositories.map((repository) => ({
    id: repository.id,
    owner: repository.owner.login,
    name: repository.name,
    url: repository.html_url,
    private: repository.private,
    archived: repository.archived,
  }));
}
