import { lastChangeAt } from "#built/history/as-of.js";
import { GHOST, isPerson } from "#built/history/people.js";
import type { PullSnapshot, Sourced } from "#built/history/snapshot.js";
import { rewriteLogins } from "#built/history/spellings.js";
import type { Login, PullRequest } from "#built/history/types.js";
import { emptyDecision } from "#built/policy/review-state/decision-log.js";
import { saveSnapshots } from "#built/store/history/save-snapshots.js";
import { saveTuning } from "#built/store/models.js";
import { finishSync } from "#built/store/repositories.js";
import type { RepositoryHandle } from "../../stand-in/index.js";
import { mostlyClosed } from "./histories.js";
import type { Site } from "./site.js";

const BATCH = 2_000;
const EXAMPLES = 200;

export interface Seeded {
  site: Site;
  repository: RepositoryHandle;
  /** Recent changes by people, to open again as new pull requests. */
  examples: { author: Login; files: string[] }[];
  reviewers: Login[];
}

/** A repository as the app would hold it after running there all along: stored and decided. */
export async function seedRepository(site: Site, name: string, history: readonly PullRequest[]): Promise<Seeded> {
  const { github, database, organisation, installationId } = site;
  const { sql } = database;
  const pulls = mostlyClosed(history);
  const reviewers = [...new Set(pulls.flatMap(({ reviews }) => reviews.map(({ by }) => by)))];
  const repository = github.createRepository(`${organisation}/${name}`, { collaborators: reviewers });
  repository.state.lastNumber = pulls.reduce((highest, { number }) => Math.max(highest, number), 0);
  await sql(
    `insert into repositories (id, installation_id, owner, name, url, private, archived, installed_at)
     values ($1, $2, $3, $4, $5, false, false, now())`,
    [repository.id, installationId, organisation, name, `https://github.com/${repository.fullName}`],
  );
  for (let start = 0; start < pulls.length; start += BATCH) {
    const snapshots = pulls.slice(start, start + BATCH).map((pull) => snapshotOf(site, pull));
    await saveSnapshots(database, repository.id, snapshots);
  }
  await seedDecisions(site, repository.id);
  await finishSync(sql, repository.id, Date.now());
  await saveTuning(sql, repository.id, { ranker: "blend", model: undefined, at: Date.now() });
  const examples = pulls
    .filter(({ author, files }) => isPerson(author) && files.length > 0)
    .slice(-EXAMPLES)
    .map(({ author, files }) => ({ author, files }));
  return { site, repository, examples, reviewers };
}

function snapshotOf({ github }: Site, pull: PullRequest): PullSnapshot {
  const logins = new Set<Login>();
  rewriteLogins(pull, (login) => {
    if (login !== GHOST) logins.add(login);
    return login;
  });
  const sourced = <Event>(events: Event[]): Sourced<Event>[] =>
    events.map((event, position) => ({ ...event, id: `${pull.number}-${position}` }));
  const updatedAt = lastChangeAt(pull);
  return {
    ...{
      ...pull,
      title: pull.title ?? "",
      lines: pull.lines ?? 0,
      labels: [],
      baseBranch: "main",
      draft: false,
      headSha: "",
      filesPartial: false,
    },
    ...{ readyAt: pull.createdAt, updatedAt, fetchedAt: updatedAt },
    ...{
      requests: [],
      requested: [],
      requestedTeams: [],
      removed: [],
      teamRequests: [],
      codeOwnerRequests: { people: [], teams: [] },
      timeline: [],
      branchCommits: [],
      inMergeQueue: false,
      assignees: [],
      removedTeams: [],
    },
    commits: sourced(pull.commits),
    reviews: sourced(pull.reviews),
    comments: sourced(pull.comments),
    reviewComments: sourced(pull.reviewComments),
    accounts: Array.from(logins, (login) => ({ id: github.user(login).id, login })),
  };
}

/** Each pull request's reviewers become its picks. Only a decision's own page reads its details, so those are empty. */
async function seedDecisions({ database, installationId }: Site, repositoryId: number): Promise<void> {
  await database.sql(
    `with decided as (
       insert into decisions (repository_id, number, occasion, mode, goal, made_at, decision, completed)
       select repository_id, number, 'automatic', 'request', '{"kind":"fill"}', created_at, $3, true
       from pull_requests where repository_id = $1 order by created_at
       returning id, number, made_at
     )
     insert into picks select distinct id, person_id, $2::bigint, made_at from decided join events using (number)
     where repository_id = $1 and kind = 'reviews'`,
    [repositoryId, installationId, JSON.stringify(emptyDecision())],
  );
}
