// A workflow's GITHUB_TOKEN lists only direct collaborators, although most people get their access through a team.
// GitHub does answer that token about one person at a time, so this file completes the list with the people who matter.

import { patiently } from "../github/client/token-client.js";
import { type Collaborator, findCollaborator } from "../github/people.js";
import { GHOST, isApp, nameKey } from "../history/people.js";
import type { Login, PullRequest } from "../history/types.js";
import type { Access } from "../policy/types.js";
import type { Session } from "./session.js";

/**
 * Each check costs one of the token's 1,000 calls an hour, so there is a cap for each list of people and for the run.
 */
const MAX_CHECKS = { perList: 15, perRun: 150 };
/** Below this share of the hour's calls, the rest are kept for confirming picks and requesting them. */
const RESERVED_SHARE = 0.25;

/**
 * Who has access, as far as one run has found out. Both maps grow during the run. Someone whom the run could not
 * afford to check is presumed to have write access, so that nobody is replaced on a guess. That cannot cause a wrong
 * request, because the engine confirms every pick with GitHub first.
 */
export class PartialAccess {
  readonly access = new Map<Login, Access>();
  /** Each person's id. Someone who is only presumed to have access has no entry. */
  readonly ids = new Map<Login, number>();
  /** The lower-case logins of the people whom GitHub has listed or been asked about. */
  private readonly known = new Set<string>();
  /** The spelling that each presumed person has in `access`, by lower-case login. */
  private readonly presumed = new Map<string, Login>();
  private checksLeft = MAX_CHECKS.perRun;

  constructor(
    private readonly session: Session,
    listed: readonly Collaborator[],
  ) {
    for (const collaborator of listed) this.record(collaborator.login, collaborator);
    session.client.hook.after("request", ({ headers }) => {
      const isLow = Number(headers["x-ratelimit-remaining"]) < RESERVED_SHARE * Number(headers["x-ratelimit-limit"]);
      if (isLow && headers["x-ratelimit-resource"] === "core") this.checksLeft = 0;
    });
  }

  /** Asks GitHub about the access of the first 15 of these people, so put the most important first. */
  async check(logins: readonly Login[]): Promise<void> {
    const { client, repository, reporter } = this.session;
    const first = [...new Set(logins.filter(canHaveAccess).map(nameKey))].slice(0, MAX_CHECKS.perList);
    const unknown = first.filter((key) => !this.known.has(key)).slice(0, this.checksLeft);
    this.checksLeft -= unknown.length;
    await Promise.all(
      unknown.map(async (key) =>
        this.record(key, await patiently(() => findCollaborator(client, repository, key), reporter.onLimit)),
      ),
    );
  }

  /** Gives write access to those of these people about whom GitHub has said nothing. */
  presume(logins: Iterable<Login>): void {
    for (const login of logins) {
      const key = nameKey(login);
      // The config's logins are in lower case, so any other spelling is the better one.
      if (!canHaveAccess(login) || this.known.has(key) || (this.presumed.has(key) && login === key)) continue;
      this.access.delete(this.presumed.get(key) ?? key);
      this.presumed.set(key, login);
      this.access.set(login, "write");
    }
  }

  private record(login: Login, collaborator: Collaborator | undefined): void {
    const key = nameKey(login);
    this.known.add(key);
    this.access.delete(this.presumed.get(key) ?? key);
    if (!collaborator) return;
    this.access.set(collaborator.login, collaborator.access);
    this.ids.set(collaborator.login, collaborator.id);
  }
}

function canHaveAccess(login: Login): boolean {
  return login !== GHOST && !isApp(login);
}

/** Returns the people who have been asked to review a pull request or have reviewed it, open requests first. */
export function reviewersOf({
  requested = [],
  requests = [],
  reviews,
}: PullRequest & { requested?: Login[] }): Login[] {
  return [...requested, ...reviews.map(({ by }) => by), ...requests.map(({ reviewer }) => reviewer)];
}

/** Returns the people who probably have access: reviewers, mergers and, in a private repository, authors. */
export function likelyCollaborators(pulls: readonly PullRequest[], isPrivate: boolean): Set<Login> {
  return new Set(
    pulls.flatMap((pull) => [...reviewersOf(pull), pull.mergedBy ?? [], isPrivate ? pull.author : []].flat()),
  );
}
