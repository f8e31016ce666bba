import type { Account } from "../history/snapshot.js";
import { type Client, unless } from "./client/client.js";

/** What a signed-in person may see of one installation. */
export interface Grant {
  installationId: number;
  /** The account that the app is installed on. */
  login: string;
  /** True if GitHub would not list the repositories, as when the organisation wants single sign-on first. */
  refused: boolean;
  suspended: boolean;
  /** Whether the viewer is a member of the organisation, or owns the personal account. */
  isMember: boolean;
  repositoryIds: ReadonlySet<number>;
}

export interface ViewerAccess {
  /** The viewer, under the login that they have now. */
  account: Account;
  grants: Grant[];
}

// An organisation that bars this sign-in, as single sign-on can, must not lock the viewer out of the others.
const REFUSALS = [403, 404];

/**
 * Returns what a signed-in person may see. GitHub lists only repositories that they were given access to, so being able
 * to read a public one does not count.
 *
 * `viewer` must throw `RateLimited`, as a `tokenClient` does. Otherwise a rate limit's 403 would look like a refusal.
 */
export async function readViewerAccess(viewer: Client): Promise<ViewerAccess> {
  const [{ data: user }, installations] = await Promise.all([
    viewer.rest.users.getAuthenticated(),
    viewer.paginate(viewer.rest.apps.listInstallationsForAuthenticatedUser, { per_page: 100 }),
  ]);
  const grants = await Promise.all(
    installations.map(async ({ id, account, suspended_at }) => {
      const isOrganisation = account && "login" in account && account.type === "Organization";
      const [isMember, repositories] = await Promise.all([
        isOrganisation ? isActiveMember(viewer, account.login) : account?.id === user.id,
        unless(
          REFUSALS,
          viewer.paginate(viewer.rest.apps.listInstallationReposForAuthenticatedUser, {
            installation_id: id,
            per_page: 100,
          }),
        ),
      ]);
      const visible = repositories?.filter(({ permissions }) => permissions?.push || (isMember && permissions?.pull));
      return {
        installationId: id,
        login: account && "login" in account ? account.login : "",
        refused: !repositories,
        suspended: Boolean(suspended_at),
        isMember,
        repositoryIds: new Set(visible?.map((repository) => repository.id)),
      };
    }),
  );
  return { account: { id: user.id, login: user.login }, grants };
}

/** Someone who is only invited has a membership too, which is pending. */
async function isActiveMember(viewer: Client, org: string): Promise<boolean> {
  const membership = await unless(REFUSALS, viewer.rest.orgs.getMembershipForAuthenticatedUser({ org }));
  return membership?.data.state === "active";
}
