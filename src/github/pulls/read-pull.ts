import type { PullSnapshot } from "../../history/snapshot.js";
import type { Client, RepositoryName } from "../client/client.js";
import { isTooHeavy, isUnknownField, nodesOf, query } from "../client/graphql.js";
import {
  CODEOWNERS_FIELDS,
  type CodeownersFile,
  type CodeownersNode,
  codeownersIn,
  findCodeownersAt,
} from "../codeowners-file.js";
import { type ConfigFiles, type ConfigNodes, configFields, configFilesIn, DEFAULTS_FIELD } from "../config-files.js";
import { completePulls, type ReadOptions } from "./complete.js";
import { type Detail, type PullNode, pullFields } from "./fields.js";

export interface PullReading {
  /** The pull request, uncleaned. */
  snapshot: PullSnapshot;
  /** From the default branch, so that a pull request cannot change the config that judges it. */
  configFiles: ConfigFiles;
  /** From the base branch, or the stack's base, as GitHub reads it. */
  codeowners?: CodeownersFile;
}

const pullQuery = (detail: Detail): string => `query($owner: String!, $name: String!, $number: Int!) {
  ${DEFAULTS_FIELD}
  repository(owner: $owner, name: $name, followRenames: false) {
    databaseId isPrivate defaultBranchRef { name } ${configFields("HEAD")}
    pullRequest(number: $number) {
      ${pullFields(detail)}
      baseRef {
        target { ${CODEOWNERS_FIELDS} }
        associatedPullRequests(states: OPEN, first: 10) { nodes { number isCrossRepository } }
      }
    }
  }
}`;

type KnownRepository = RepositoryName & { id: number; private: boolean };

interface BaseRefNode {
  target: CodeownersNode;
  /** The open pull requests whose head is this branch. In a fork, that includes those opened against its parent. */
  associatedPullRequests: { nodes: ({ number: number; isCrossRepository: boolean } | null)[] };
}

type PullAnswer = ConfigNodes & {
  repository: {
    databaseId: number;
    isPrivate: boolean;
    defaultBranchRef: { name: string } | null;
    pullRequest: (PullNode & { baseRef: BaseRefNode | null }) | null;
  } | null;
};

/**
 * Reads a pull request as it is now, with its config and CODEOWNERS, usually in one call. Returns undefined if there is
 * no such pull request, and "moved" if the repository was renamed, removed, or made public or private.
 */
export function readPull(
  client: Client,
  repository: KnownRepository,
  number: number,
  options: ReadOptions = {},
): Promise<PullReading | "moved" | undefined> {
  const retry =
    (light: boolean): ((error: unknown) => ReturnType<typeof read>) =>
    (error) =>
      isTooHeavy(error) ? read(client, repository, number, options, light) : Promise.reject(error);
  // The first failure is usually temporary. After a second, size is the likely cause, so the third try asks for less.
  return read(client, repository, number, options, false).catch(retry(false)).catch(retry(true));
}

async function read(
  client: Client,
  repository: KnownRepository,
  number: number,
  options: ReadOptions,
  light: boolean,
): Promise<PullReading | "moved" | undefined> {
  const detail: Detail = { nested: true, teams: options.teams ?? true, light };
  const fetchedAt = Date.now();
  const answer = await query<PullAnswer>(client, pullQuery(detail), {
    owner: repository.owner,
    name: repository.name,
    number,
  });
  if (answer.repository?.databaseId !== repository.id || answer.repository.isPrivate !== repository.private) {
    return "moved";
  }
  const pull = answer.repository.pullRequest;
  if (!pull) return undefined;
  const [snapshot] = await completePulls(client, repository, [pull], { ...options, detail, fetchedAt });
  const isOnDefault = pull.baseRefName === answer.repository.defaultBranchRef?.name;
  const below = isOnDefault ? [] : nodesOf(pull.baseRef?.associatedPullRequests);
  const stackedOn = below.find(({ isCrossRepository }) => !isCrossRepository)?.number;
  const stackBase = stackedOn === undefined ? undefined : await readStackBase(client, pull.id);
  return {
    snapshot: { ...snapshot!, stackedOn, stackBase },
    configFiles: configFilesIn(answer, repository),
    codeowners:
      stackBase === undefined
        ? codeownersIn(pull.baseRef?.target)
        : await findCodeownersAt(client, repository, `refs/heads/${stackBase}`),
  };
}

/**
 * Returns the base branch of the pull request's stack, if it is in one. This needs its own query, since an Enterprise
 * Server without stacks refuses any query that mentions them.
 */
async function readStackBase(client: Client, id: string): Promise<string | undefined> {
  const text = "query($id: ID!) { node(id: $id) { ... on PullRequest { stack { baseRefName } } } }";
  try {
    const { node } = await query<{ node: { stack: { baseRefName: string } | null } | null }>(client, text, { id });
    return node?.stack?.baseRefName;
  } catch (error) {
    if (isUnknownField(error)) return undefined;
    throw error;
  }
}
