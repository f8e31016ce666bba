// The owners audit of a stored repository, for the dashboard and the API.
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { findDefaultCodeowners } from "../../github/default-codeowners.js";
import { listFiles } from "../../github/tree.js";
import { withNamedPeople } from "../../history/people.js";
import { MINUTE, type Time, YEAR } from "../../history/time.js";
import { type Audit, auditOwners } from "../../owners/audit.js";
import type { Finding } from "../../owners/finding.js";
import { soleHoldings } from "../../owners/reliance.js";
import { ownerEmailsIn, Survey } from "../../owners/survey.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { findLastValidConfig } from "../../store/configs.js";
import { loadHistory } from "../../store/history/load-history.js";
import type { Repository } from "../../store/repositories.js";
import type { Services } from "../services.js";

export interface StoredAudit extends Audit {
  /** Each directory and CODEOWNERS line that only one person knows. That person is the finding's `owner`. */
  soleHoldings: Finding[];
  /** The pull requests that were read for it, which is what it costs. `changes` leaves out those to deleted files. */
  pullsRead: number;
}

interface CachedAudit {
  /**
   * What the audit was made from. Once this changes it is never shown, since it may name someone who has been erased.
   */
  basis: string;
  startedAt: Time;
  audit: Promise<StoredAudit>;
}

/** An audit of more pull requests than this is too slow to make again for every view. */
const QUICK_PULLS = 1_000;
const LIFETIME = 15 * MINUTE;

/** The latest audit of each repository. */
export class OwnerAudits extends LRUCache<number, CachedAudit> {
  /** Audits are made one at a time, so that only one year of history is in memory for them. */
  turn: Promise<unknown> = Promise.resolve();

  constructor() {
    super({ max: 200 });
  }
}

/**
 * Returns the findings that `reviewgraph owners` would give, with `at` as their time. An audit that is over 15 minutes
 * old is still returned, and is replaced in the background. With `fresh`, a small repository is audited anew.
 *
 * The findings tell who has access and who is in which team, so they are for members of the organisation only. This
 * throws `RateLimited` when GitHub's quota is low.
 */
export async function readOwnersAudit(
  services: Services,
  repository: Repository,
  { fresh = false }: { fresh?: boolean } = {},
): Promise<StoredAudit> {
  const { ownerAudits, clock, log } = services;
  const basis = `${repository.directoryVersion} ${repository.syncedAt === null}`;
  const start = (): Promise<StoredAudit> => {
    const entry = { basis, startedAt: clock(), audit: makeAudit(services, repository) };
    ownerAudits.set(repository.id, entry);
    entry.audit.catch(() => ownerAudits.get(repository.id) === entry && ownerAudits.delete(repository.id));
    return entry.audit;
  };
  const held = ownerAudits.get(repository.id);
  if (held?.basis !== basis) return start();
  const audit = await held.audit;
  const isOld = clock() - held.startedAt > LIFETIME;
  if ((fresh || isOld) && audit.pullsRead <= QUICK_PULLS) return start();
  if (isOld) {
    held.startedAt = clock();
    makeAudit(services, repository).then(
      (newer) => Object.assign(held, { audit: Promise.resolve(newer) }),
      (err) => log.warn({ err }, "Keeping the last owners audit"),
    );
  }
  return audit;
}

async function makeAudit(services: Services, repository: Repository): Promise<StoredAudit> {
  const { database, directories, ownerAudits } = services;
  const { client, limits } = await services.github.asInstallation(repository.installationId);
  limits.requireSpareQuota();
  const [config = DEFAULT_CONFIG, live, codeowners, files] = await Promise.all([
    findLastValidConfig(database.sql, repository.id),
    directories.of(repository),
    findDefaultCodeowners(client, repository).then((file) => services.codeowners.of(client, repository, file)),
    listFiles(client, repository, "HEAD"),
  ]);
  const emails = await directories.loginsByEmail(repository, ownerEmailsIn(codeowners));
  const directory = { ...live, emails, hasAllTeams: true };
  const audit = ownerAudits.turn.then(async () => {
    const at = services.clock();
    const stored = await loadHistory(database.sql, repository.id, at - YEAR);
    const pulls = stored.map((pull) => withNamedPeople(pull, repository.namedPeople));
    const survey = new Survey({ at, pulls, config, codeowners, directory, files });
    // Each step can take some tenths of a second, so deliveries are answered between them.
    await setImmediate();
    const findings = auditOwners(survey);
    await setImmediate();
    return { ...findings, soleHoldings: soleHoldings(survey), pullsRead: pulls.length };
  });
  ownerAudits.turn = audit.catch(() => {});
  return audit;
}
