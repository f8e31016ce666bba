import { configInForce } from "../../../bot/caches/config-in-force.js";
import { AppFacts } from "../../../bot/facts.js";
import type { Services } from "../../../bot/services.js";
import { mergeTries } from "../../../engine/retries.js";
import { ReviewerSelection } from "../../../engine/reviewer-selection.js";
import { readConfigFiles } from "../../../github/config-files.js";
import { findDefaultCodeowners } from "../../../github/default-codeowners.js";
import { GHOST, nameKey } from "../../../history/people.js";
import type { PullSnapshot } from "../../../history/snapshot.js";
import { type Time, YEAR } from "../../../history/time.js";
import type { Login } from "../../../history/types.js";
import type { Config } from "../../../policy/config/schema.js";
import { ownersRequested } from "../../../policy/repository-context.js";
import { skipReason } from "../../../policy/skip.js";
import type { Decision } from "../../../policy/types.js";
import { describeSkip } from "../../../policy/wording.js";
import { Changes } from "../../../ranking/changes.js";
import { findAccount } from "../../../store/people.js";
import type { Repository } from "../../../store/repositories.js";

export interface WhatIf {
  decision: Decision;
  /** The paths that no pull request of the last year changed. */
  unknown: string[];
  /** The people and teams whom GitHub would request by itself. */
  codeOwners: string[];
}

/** GitHub numbers pull requests from 1. */
const NO_NUMBER = 0;
/** A directory stands for this many of the files that were last changed in it. */
const FILES_FOR_A_DIRECTORY = 10;

/**
 * The decision that a pull request with these paths would get now, or a clause that says why it would get none. Nobody
 * is asked, and it is not recorded. Throws `RateLimited` rather than use the quota that real pull requests need.
 */
export async function decideWhatIf(
  services: Services,
  repository: Repository,
  question: { paths: readonly string[]; author: string },
): Promise<WhatIf | string> {
  const { sql } = services.database;
  const { client, limits } = await services.github.asInstallation(repository.installationId);
  limits.requireSpareQuota();
  const [{ index }, configFiles, codeownersFile, account] = await Promise.all([
    services.graphs.current(repository.id),
    readConfigFiles(client, repository),
    findDefaultCodeowners(client, repository),
    findAccount(sql, nameKey(question.author)),
  ]);
  if (!configFiles) return "GitHub no longer finds this repository";
  const inForce = await configInForce(sql, repository.id, configFiles);
  if (!inForce.config) return "the config is broken, and there is no earlier one to use";
  // A repository that is switched off can still be asked about.
  const config: Config = { ...inForce.config, mode: "suggest" };
  const at = services.clock();
  const known = question.paths.map((path) => knownFiles(index.view(Changes), path, at));
  const files = [...new Set(question.paths.flatMap((path, position) => known[position] ?? path))];
  const pull = imaginaryPull(files, account?.login ?? (nameKey(question.author) || GHOST), at);
  const { owner } = repository;
  const facts = new AppFacts(services, client, repository, codeownersFile);
  const { directory, codeowners } = await facts.people(pull);
  // The question gives no title, labels or base branch for the other skip rules to judge.
  const skip = skipReason(config, pull, false, directory);
  if (skip?.kind === "author") return describeSkip(skip);

  const owners = ownersRequested(config, directory, codeowners, pull);
  const reviewers = { ...owners, removed: [], removedTeams: [], refused: [] };
  const subject = { pull, draft: false, filesPartial: false, reviewers };
  const selection = await ReviewerSelection.begin(
    { client, repository, facts, clock: services.clock },
    config,
    subject,
  );
  const decision = await selection.preview({ kind: "command" });
  return {
    decision: mergeTries(undefined, decision),
    unknown: question.paths.filter((_, position) => !known[position]),
    codeOwners: [...owners.requested, ...owners.requestedTeams.map((slug) => `${owner}/${slug}`)],
  };
}

/** Rankers compare files, so a directory is replaced by files in it. Undefined for a path without recent history. */
function knownFiles({ byPath }: Changes, path: string, at: Time): string[] | undefined {
  const latestIn = (changed: string): string[] | undefined => {
    const latest = byPath
      .get(changed)
      ?.latest(at + 1, FILES_FOR_A_DIRECTORY, { number: NO_NUMBER, createdAt: at }, YEAR);
    return latest?.length ? latest.flatMap(({ pull }) => [...pull.files, ...pull.laterFiles]) : undefined;
  };
  const directory = path.replace(/\/?$/, "/");
  const inside = latestIn(directory)?.filter((file) => file.startsWith(directory));
  return inside ? [...new Set(inside)].slice(0, FILES_FOR_A_DIRECTORY) : latestIn(path) && [path];
}

function imaginaryPull(files: string[], author: Login, at: Time): PullSnapshot {
  return {
    ...{ number: NO_NUMBER, author, files, laterFiles: [], filesPartial: false, draft: false },
    ...{ title: "", lines: 0, labels: [], baseBranch: "", headSha: "" },
    ...{ createdAt: at, readyAt: at, updatedAt: at, fetchedAt: at },
    ...{ commits: [], reviews: [], comments: [], reviewComments: [], accounts: [] },
    ...{
      requests: [],
      requested: [],
      requestedTeams: [],
      removed: [],
      teamRequests: [],
      codeOwnerRequests: { people: [], teams: [] },
      assignees: [],
      removedTeams: [],
    },
  };
}
