// Finds the pull requests whose plan may have changed though nothing happened to them: time has passed, or someone has
// left or come back. It goes by stored data, so that only those pull requests cost quota.

import { orElse } from "../../github/client/optional.js";
import { listBusy } from "../../github/people.js";
import type { PullSnapshot } from "../../history/snapshot.js";
import { DAY } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import { type Config, DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { Eligibility, isTemporary } from "../../policy/eligibility.js";
import { NameResolver } from "../../policy/name-resolver.js";
import { GIVEN_UP_AFTER } from "../../policy/plan/plan.js";
import type { Directory } from "../../policy/types.js";
import { listAbsences } from "../../store/absences.js";
import { findLastValidConfig } from "../../store/configs.js";
import { type FollowUp, findFingerprints, listFollowUps } from "../../store/follow-ups.js";
import { listRepositories, type Repository } from "../../store/repositories.js";
import { listLoads } from "../../store/workloads.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { fingerprintOf } from "./owed.js";

const UNKNOWN: Directory = { teams: [] };
const NO_PULL = { author: "", reviews: [] };
const NO_REVIEWERS = { requested: [], requestedTeams: [], removed: [], removedTeams: [], refused: [] };

export async function followUp(
  services: Services,
  { installationId, accessChanged = false }: Payloads["follow-up"],
): Promise<void> {
  const { database, queue, clock } = services;
  const now = clock();
  const all = await listFollowUps(database.sql, installationId, now - GIVEN_UP_AFTER);
  if (all.length === 0) return;
  const away = new Set((await listAbsences(database.sql, installationId, now)).map(({ login }) => login));
  for (const repository of await listRepositories(database.sql, installationId)) {
    const pulls = all.filter(({ repositoryId }) => repositoryId === repository.id);
    if (pulls.length === 0 || repository.archived) continue;
    const config = (await findLastValidConfig(database.sql, repository.id)) ?? DEFAULT_CONFIG;
    const { hasLeft, isBack } = await readAvailability(services, repository, config, pulls, away);
    const watchesStalls = (config.remindAfterWorkingDays ?? config.replaceAfterWorkingDays) !== undefined;
    const due = pulls.filter(
      ({ reliesOn, waitsFor, isShort, recheckAt }) =>
        reliesOn.some(hasLeft) ||
        waitsFor.some(isBack) ||
        (isShort && accessChanged) ||
        (watchesStalls && recheckAt !== null && recheckAt <= now),
    );
    await queue.add(...due.map(({ repositoryId, number }) => job("pull", { installationId, repositoryId, number })));
  }
}

async function readAvailability(
  { database, directories, github, clock }: Services,
  repository: Repository,
  config: Config,
  pulls: readonly FollowUp[],
  away: ReadonlySet<Login>,
): Promise<Record<"hasLeft" | "isBack", (login: Login) => boolean>> {
  const { installationId, id: repositoryId } = repository;
  const at = clock();
  const awaited = [...new Set(pulls.flatMap(({ waitsFor }) => waitsFor))];
  const needsDirectory = awaited.length > 0 || pulls.some(({ reliesOn }) => reliesOn.length > 0);
  // This looks at every repository, so it reads again only what an event has outdated, or is a day old. One that
  // cannot be read must not hold up the others.
  const directory = needsDirectory ? await orElse<Directory>(directories.of(repository, DAY), UNKNOWN) : UNKNOWN;
  const loads =
    awaited.length > 0 ? await listLoads(database.sql, { installationId, repositoryId, number: 0 }, at) : [];
  const eligibility = new Eligibility(
    config,
    {
      at,
      goal: { kind: "fill" },
      pull: NO_PULL,
      reviewers: NO_REVIEWERS,
      away,
      workloads: new Map(loads.map((load) => [load.login, load])),
    },
    new NameResolver(config, directory),
  );
  const back = awaited.filter((login) => !isTemporary(eligibility.exclusionOf(login)));
  const busy = await listBusy((await github.asInstallation(installationId)).client, back, at);
  return {
    hasLeft: (login) => eligibility.isAway(login) || eligibility.lacksAccess(login),
    isBack: (login) => back.includes(login) && !busy.includes(login),
  };
}

/** For a catch-up: queues those of a page's pull requests that changed without their delivery arriving. */
export async function queueChangedPulls(
  { database, queue }: Services,
  { installationId, id: repositoryId }: Repository,
  pulls: readonly PullSnapshot[],
): Promise<void> {
  const open = pulls.filter(({ closedAt }) => closedAt === undefined);
  const planned = await findFingerprints(
    database.sql,
    repositoryId,
    open.map(({ number }) => number),
  );
  const changed = open.filter((pull) => planned.has(pull.number) && planned.get(pull.number) !== fingerprintOf(pull));
  await queue.add(...changed.map(({ number }) => job("pull", { installationId, repositoryId, number })));
}
