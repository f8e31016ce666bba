import type { PullSnapshot } from "../../history/snapshot.js";
import type { Time } from "../../history/time.js";
import { type Client, type RepositoryName, restName, unless } from "../client/client.js";
import { type GraphqlPage, MAX_PAGE, nodesOf, query, readRest } from "../client/graphql.js";
import {
  COMMIT_AUTHORS,
  COMMIT_PARENTS,
  type CommentStampNode,
  type Detail,
  firstPage,
  listField,
  NEXT_PAGE,
  PULL_LISTS,
  type PullLists,
  type PullNode,
  reviewComments,
  type TimelineNode,
} from "./fields.js";
import { fillIn } from "./fill-in.js";
import { needsBody, revertedBy } from "./reverts.js";
import { diffIdOf, type PullFiles, toSnapshot } from "./to-snapshot.js";

export interface ReadOptions {
  /** False for a token without `read:org`, which may not even ask for a requested team's name. */
  teams?: boolean;
  /** Returns the files if this same diff was read before. Reading a large diff again would take up to 60 calls. */
  knownFiles?(number: number, diffId: string): Promise<PullFiles | undefined>;
}

type Completion = ReadOptions & { detail: Detail; fetchedAt: Time };

// GitHub's own cap on files. It also bounds the calls that one pull request can cost.
const MAX_LIST_LENGTH = 3_000;

/**
 * Turns pull requests from a first query into snapshots, in order, reading the later pages and whatever else it left
 * out.
 */
export async function completePulls(
  client: Client,
  repository: RepositoryName,
  pulls: readonly PullNode[],
  reading: Completion,
): Promise<PullSnapshot[]> {
  const { detail } = reading;
  for (const pull of pulls) {
    for (const list of PULL_LISTS) if (list !== "files") await readList(client, pull, list, detail);
    if (detail.teams) await nameEnterpriseTeams(client, pull, detail);
  }
  const reviews = pulls.flatMap((pull) => nodesOf(pull.reviews));
  const commits = pulls.flatMap((pull) => nodesOf(pull.commits).map(({ commit }) => commit));
  await fillIn(client, [
    ...reviews
      .filter(({ comments }) => comments.totalCount > 0 && !comments.nodes)
      .map((node) => ({ node, selection: `... on PullRequestReview { ${reviewComments(firstPage(detail))} }` })),
    ...commits
      .filter(({ authors }) => authors.totalCount > 1 && !authors.nodes)
      .map((node) => ({ node, selection: `... on Commit { ${COMMIT_AUTHORS} }` })),
    ...commits
      .filter(({ parents }) => parents.totalCount > 1 && !parents.nodes)
      .map((node) => ({ node, selection: `... on Commit { ${COMMIT_PARENTS} }` })),
    ...pulls.filter(needsBody).map((node) => ({ node, selection: "... on PullRequest { body }" })),
  ]);
  for (const { id, comments } of reviews) {
    if (!comments.pageInfo) continue;
    const selection = `... on PullRequestReview { page: ${reviewComments(NEXT_PAGE)} }`;
    await readNodeList(client, id, comments as GraphqlPage<CommentStampNode>, selection);
  }
  const snapshots: PullSnapshot[] = [];
  for (const pull of pulls) {
    const files = await readFiles(client, repository, pull, reading);
    snapshots.push({ ...toSnapshot(pull, files, reading.fetchedAt), reverts: revertedBy(pull, repository) });
  }
  return snapshots;
}

async function readList(client: Client, pull: PullNode, list: keyof PullLists, detail: Detail): Promise<void> {
  const page = pull[list];
  if (!page?.pageInfo.hasNextPage) return;
  await readNodeList<unknown>(
    client,
    pull.id,
    page,
    `... on PullRequest { page: ${listField(list, detail, NEXT_PAGE)} }`,
  );
}

/**
 * Reads the requests again, with names, if they include an enterprise team. The first query cannot ask for those names,
 * since an older Enterprise Server does not know the type.
 */
async function nameEnterpriseTeams(client: Client, pull: PullNode, detail: Detail): Promise<void> {
  for (const list of ["reviewRequests", "timelineItems"] as const) {
    const items = nodesOf<Pick<TimelineNode, "requestedReviewer">>(pull[list]);
    if (!items.some(({ requestedReviewer }) => requestedReviewer?.__typename === "EnterpriseTeam")) continue;
    pull[list] = { nodes: [], pageInfo: { hasNextPage: true, endCursor: null } };
    await readList(client, pull, list, { ...detail, enterpriseTeams: true });
  }
}

function readNodeList<Node>(client: Client, id: string, page: GraphqlPage<Node>, selection: string): Promise<void> {
  const text = `query($id: ID!, $size: Int!, $after: String) { node(id: $id) { ${selection} } }`;
  const fetch = async (after: string | null, size: number): Promise<GraphqlPage<Node> | undefined> =>
    (await query<{ node: { page: GraphqlPage<Node> } | null }>(client, text, { id, size, after })).node?.page;
  return readRest(page, fetch, MAX_LIST_LENGTH);
}

async function readFiles(
  client: Client,
  repository: RepositoryName,
  pull: PullNode,
  reading: Completion,
): Promise<PullFiles> {
  // Only REST gives a rename's old path, or any files of a diff that is too large for GraphQL.
  const needsRest = (): boolean => !pull.files || nodesOf(pull.files).some((file) => file.changeType === "RENAMED");
  if (needsRest() || pull.files?.pageInfo.hasNextPage) {
    const known = await reading.knownFiles?.(pull.number, diffIdOf(pull));
    if (known) return known;
  }
  await readList(client, pull, "files", reading.detail);
  const listed = nodesOf(pull.files).map(({ path, additions, deletions }) => ({ path, lines: additions + deletions }));
  if (!needsRest()) return { files: listed.map(({ path }) => path), fileLines: listed };
  const parameters = { ...restName(repository), pull_number: pull.number, per_page: MAX_PAGE };
  const listing = client.paginate(client.rest.pulls.listFiles, parameters, ({ data }) =>
    data.map((file) => ({
      to: file.filename,
      lines: file.changes,
      from: file.status === "renamed" ? file.previous_filename : undefined,
    })),
  );
  // GitHub answers 422 when it gives up on the diff, and 404 once it has hidden the pull request as spam.
  const files = (await unless([404, 422], listing)) ?? [];
  const fileLines = pull.files ? listed : files.map(({ to, lines }) => ({ path: to, lines }));
  return {
    files: fileLines.map(({ path }) => path),
    fileLines,
    renames: files.flatMap(({ from, to }) => (from ? [{ from, to }] : [])),
  };
}
