import { linkedAccount, messageOf, signatureOf } from "../payloads/repositories.js";
import { timestamp } from "../payloads/time.js";
import { blobSha, resolveRef } from "../state/git.js";
import type { Account, Commit, Repository } from "../state/model.js";
import { userSource } from "./accounts.js";
import { connection, type Paging } from "./connection.js";
import { refuseArguments, type Source, typedError, type Viewer } from "./source.js";

const MAX_TEXT_BYTES = 512_000;

interface HistoryArguments extends Paging {
  path?: string | null;
  since?: string | null;
  until?: string | null;
}

function historyOf(head: Commit, { path, since, until }: HistoryArguments): Commit[] {
  const from = since ? Date.parse(since) : Number.NEGATIVE_INFINITY;
  const to = until ? Date.parse(until) + 999 : Number.POSITIVE_INFINITY;
  const isWanted = (changed?: string): boolean => changed === path || !!changed?.startsWith(`${path}/`);
  const commits: Commit[] = [];
  for (let commit: Commit | undefined = head; commit; commit = commit.parent) {
    if (commit.at < from || commit.at > to) continue;
    if (!path || commit.changes.some((file) => isWanted(file.path) || isWanted(file.previousPath)))
      commits.push(commit);
  }
  return commits;
}

export function commitSource(viewer: Viewer, commit: Commit): Source {
  const date = (): string | null => timestamp(commit.at);
  const gitActor = (author: Account | string): Source => ({
    ...signatureOf(author),
    date,
    user: userSource(viewer, linkedAccount(author)),
  });
  return {
    __typename: "Commit",
    id: () => {
      viewer.world.namedCommits.set(`C_${commit.sha}`, commit);
      return `C_${commit.sha}`;
    },
    file: ({ path }: { path: string }) => {
      const text = commit.tree.get(path);
      if (text === undefined) return typedError("NOT_FOUND", `Could not resolve file for path '${path}'.`);
      return { path, oid: blobSha(text), size: Buffer.byteLength(text), object: () => blobSource(text) };
    },
    // For a commit on the default branch, GitHub lists the merged pull request that brought it there.
    associatedPullRequests: (paging: Paging) => {
      const pulls = [...viewer.world.repositories].flatMap(({ commits, pulls: all }) =>
        commits.has(commit.sha) ? [...all.values()] : [],
      );
      const merged = pulls.filter(
        (pull) => pull.merged && (pull.mergeCommit === commit || pull.commits.includes(commit)),
      );
      return connection(merged, paging, ({ number, closedAt }) => ({ number, mergedAt: timestamp(closedAt) }));
    },
    oid: commit.sha,
    message: () => messageOf(commit),
    authoredDate: date,
    committedDate: () => timestamp(commit.rebasedAt ?? commit.at),
    additions: commit.additions,
    deletions: commit.deletions,
    changedFilesIfAvailable: commit.fileCount,
    author: () => gitActor(commit.authors[0]!),
    authors: (paging: Paging) => connection(commit.authors, paging, gitActor),
    parents: (paging: Paging) =>
      connection(
        [commit.parent, commit.merged].filter((one) => one !== undefined),
        paging,
        (one) => commitSource(viewer, one),
      ),
    history: (given: HistoryArguments) => {
      refuseArguments("history", given, ["author"]);
      return connection(historyOf(commit, given), given, (one) => commitSource(viewer, one));
    },
  };
}

/** Takes `REF` or `REF:path`. */
export function objectSource(viewer: Viewer, repository: Repository, expression: string): Source | null {
  const [ref = "", ...path] = expression.split(":");
  const commit = resolveRef(repository, ref);
  if (commit && path.length === 0) return commitSource(viewer, commit);
  const text = commit?.tree.get(path.join(":"));
  return text === undefined ? null : blobSource(text);
}

function blobSource(text: string): Source {
  const bytes = Buffer.from(text);
  return {
    __typename: "Blob",
    oid: blobSha(text),
    byteSize: bytes.length,
    isBinary: false,
    isTruncated: bytes.length > MAX_TEXT_BYTES,
    text: bytes.subarray(0, MAX_TEXT_BYTES).toString(),
  };
}
