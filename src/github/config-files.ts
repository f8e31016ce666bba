import type { ConfigProblem } from "../policy/config/load.js";
import type { Client, RepositoryName } from "./client/client.js";
import { inBatches, query } from "./client/graphql.js";

const CONFIG_PATH = ".github/reviewgraph.yml";
const DEFAULTS_REPOSITORY = ".github";

/**
 * The config files that we look for. `.yaml` counts too, or the exclusions in such a file would silently be ignored.
 */
const PATHS = { config: CONFIG_PATH, configAsYaml: ".github/reviewgraph.yaml", autoAssign: ".github/auto_assign.yml" };
/** `.gitattributes` says which files are generated or vendored. It is never inherited, and no check run judges it. */
const OWN_PATHS = { ...PATHS, attributes: ".gitattributes" };
const REPOSITORIES_PER_QUERY = 50;

export interface ConfigBlob {
  oid: string;
  /** Null if GitHub takes the file to be binary. GitHub cuts the text short only far beyond our own size limit. */
  text: string | null;
  path: string;
  /** Set for a file from the organisation's `.github` repository. */
  inherited?: { private: boolean };
}

export type ConfigFiles = Partial<Record<ConfigProblem["file"] | "attributes", ConfigBlob>>;

type BlobNodes = Partial<Record<keyof typeof OWN_PATHS, { oid?: string; text: string | null } | null>>;

export interface ConfigNodes {
  defaults: (BlobNodes & { isPrivate: boolean }) | null;
  repository: BlobNodes | null;
}

export function configFields(revision: string, paths: Record<string, string> = OWN_PATHS): string {
  const field = ([alias, path]: [string, string]): string =>
    `${alias}: object(expression: ${JSON.stringify(`${revision}:${path}`)}) { ... on Blob { oid text } }`;
  return Object.entries(paths).map(field).join(" ");
}

function defaultsField(revision: string): string {
  return `defaults: repository(owner: $owner, name: "${DEFAULTS_REPOSITORY}", followRenames: false) { isPrivate ${configFields(revision, PATHS)} }`;
}

export const DEFAULTS_FIELD: string = defaultsField("HEAD");

export function holdsDefaults(repository: RepositoryName): boolean {
  return repository.name.toLowerCase() === DEFAULTS_REPOSITORY;
}

export function configFilesIn(nodes: ConfigNodes, repository: RepositoryName): ConfigFiles {
  const own = blobsIn(nodes.repository);
  const { defaults } = nodes;
  const inherited = defaults && !holdsDefaults(repository) ? blobsIn(defaults, { private: defaults.isPrivate }) : {};
  return {
    organisation: inherited.config,
    repository: own.config,
    attributes: own.attributes,
    // Like auto-assign itself, we fall back to the organisation's auto_assign.yml, unless it has a reviewgraph.yml.
    autoAssign: own.autoAssign ?? (inherited.config ? undefined : inherited.autoAssign),
  };
}

function blobsIn(
  nodes: BlobNodes | null,
  inherited?: ConfigBlob["inherited"],
): { config?: ConfigBlob; autoAssign?: ConfigBlob; attributes?: ConfigBlob } {
  const blob = (alias: keyof typeof OWN_PATHS): ConfigBlob | undefined => {
    const node = nodes?.[alias];
    return node?.oid ? { oid: node.oid, text: node.text, path: OWN_PATHS[alias], inherited } : undefined;
  };
  return {
    config: blob("config") ?? blob("configAsYaml"),
    autoAssign: blob("autoAssign"),
    attributes: blob("attributes"),
  };
}

/** Returns a repository's config files and those that it inherits, or undefined if there is no such repository. */
export async function readConfigFiles(
  client: Client,
  repository: RepositoryName,
  revision: string = "HEAD",
): Promise<ConfigFiles | undefined> {
  return (await readConfigFilesOfEach(client, [repository], { own: revision, defaults: "HEAD" }))[0];
}

/** Does `readConfigFiles` for several repositories of one owner, 50 to a query. The results are in the same order. */
export function readConfigFilesOfEach(
  client: Client,
  repositories: readonly RepositoryName[],
  revisions: { own: string; defaults: string },
): Promise<(ConfigFiles | undefined)[]> {
  return inBatches(repositories, REPOSITORIES_PER_QUERY, async (batch) => {
    const fields = batch.map(
      ({ name }, position) =>
        `repository${position}: repository(owner: $owner, name: ${JSON.stringify(name)}) { ${configFields(revisions.own)} }`,
    );
    const answer = await query<Pick<ConfigNodes, "defaults"> & Record<`repository${number}`, BlobNodes | null>>(
      client,
      `query($owner: String!) { ${defaultsField(revisions.defaults)} ${fields.join(" ")} }`,
      { owner: batch[0]!.owner },
    );
    return batch.map((repository, position) => {
      const own = answer[`repository${position}`];
      return own ? configFilesIn({ defaults: answer.defaults, repository: own }, repository) : undefined;
    });
  });
}

export function changesConfig(paths: readonly string[]): boolean {
  return Object.values(PATHS).some((path) => paths.includes(path));
}
