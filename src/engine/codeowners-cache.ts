import { LRUCache } from "lru-cache";
import type { Client, RepositoryName } from "../github/client/client.js";
import { type CodeownersFile, readBlob } from "../github/codeowners-file.js";
import { type Codeowners, MAX_CODEOWNERS_BYTES, OVERSIZED_CODEOWNERS, parseCodeowners } from "../policy/codeowners.js";

const MAX_EMAILS = 50;

export function isLoadedByGitHub(file: CodeownersFile | undefined): file is CodeownersFile {
  return file !== undefined && file.size < MAX_CODEOWNERS_BYTES;
}

/** Keeps parsed CODEOWNERS files by their git object id, so an entry is never stale. */
export class CodeownersCache {
  private readonly parsed = new LRUCache<string, Codeowners>({ max: 1_000, maxSize: 2 * MAX_CODEOWNERS_BYTES });

  async of(
    client: Client,
    repository: RepositoryName,
    file: CodeownersFile | undefined,
  ): Promise<Codeowners | undefined> {
    if (!isLoadedByGitHub(file)) return file && OVERSIZED_CODEOWNERS;
    const codeowners = this.parsed.get(file.oid) ?? parseCodeowners(await readBlob(client, repository, file.oid));
    this.parsed.set(file.oid, codeowners, { size: file.size + 1 });
    return codeowners;
  }
}

/**
 * Returns the e-mail addresses that own these files, to be looked up on GitHub: at most 50, sorted and in lower case.
 */
export function ownerEmails(codeowners: Codeowners | undefined, files: readonly string[]): string[] {
  const owners = files.flatMap((file) => codeowners?.ownersOf(file) ?? []).filter((owner) => !owner.startsWith("@"));
  return [...new Set(owners.map((address) => address.toLowerCase()))].sort().slice(0, MAX_EMAILS);
}
