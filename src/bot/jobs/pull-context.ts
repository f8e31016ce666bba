import type { DecisionLog, PullContext } from "../../engine/pull-context.js";
import { readPull } from "../../github/pulls/read-pull.js";
import type { InPull } from "../../github/webhook-events.js";
import { cleanPull } from "../../history/clean.js";
import { isBot, withNamedPeople } from "../../history/people.js";
import { namedPeople } from "../../policy/config/team-names.js";
import {
  completeDecision,
  discardDecision,
  listDecisions,
  type PullKey,
  saveDecision,
  whilePicking,
} from "../../store/decisions.js";
import { knownFilesIn, saveSnapshots } from "../../store/history/save-snapshots.js";
import { saveTakesOneReviewer } from "../../store/one-reviewer.js";
import type { Repository } from "../../store/repositories.js";
import { deleteStateRows } from "../../store/review-states.js";
import { configInForce } from "../caches/config-in-force.js";
import { AppFacts } from "../facts.js";
import type { Services } from "../services.js";
import { locateRepository, relocateRepository } from "./installation.js";
import { appEffects } from "./pull-effects.js";

export interface AppPullContext extends PullContext {
  repository: Repository;
}

/**
 * Reads a pull request from GitHub, stores it, and returns all that the engine needs to act on it. Returns undefined if
 * it is gone. Acting on the present state is what makes duplicate, late and reordered deliveries harmless.
 */
export async function readPullContext(services: Services, where: InPull): Promise<AppPullContext | undefined> {
  const known = await locateRepository(services, where);
  const context = known && (await readIn(services, known, where.number));
  if (context !== "moved") return context;
  const moved = await relocateRepository(services, where);
  const retried = moved && (await readIn(services, moved, where.number));
  if (retried === "moved") throw new Error("GitHub lists this repository under a name that does not lead to it");
  return retried;
}

async function readIn(
  services: Services,
  repository: Repository,
  number: number,
): Promise<AppPullContext | "moved" | undefined> {
  const { installationId, id: repositoryId, owner, name } = repository;
  const { client } = await services.github.asInstallation(installationId);
  const reading = await readPull(client, repository, number, {
    knownFiles: knownFilesIn(services.database.sql, repositoryId),
  });
  // No event announces that GitHub has deleted a pull request, as it does with spam. Every sweep would read it again.
  if (!reading) await deleteStateRows(services.database.sql, repositoryId, [number]);
  if (!reading || reading === "moved") return reading;
  const inForce = await configInForce(services.database.sql, repositoryId, reading.configFiles);
  const named = inForce.config ? namedPeople(inForce.config) : [];
  const pull = cleanPull(withNamedPeople(reading.snapshot, named));
  await saveSnapshots(services.database, repositoryId, [pull]);
  const { settings, clock } = services;
  const address = { owner, name, repositoryId, number };
  const facts = new AppFacts(services, client, repository, reading.codeowners, pull.accounts);
  return {
    ...inForce,
    client,
    repository,
    pull,
    clock,
    facts,
    log: storedLog(services, facts, installationId, { repositoryId, number }),
    effects: appEffects(
      services,
      client,
      address,
      reading.snapshot.comments.some(({ by }) => isBot(by)),
    ),
    dashboardUrl: settings.oauth && settings.publicUrl,
  };
}

function storedLog(services: Services, facts: AppFacts, installationId: number, key: PullKey): DecisionLog {
  const { database, metrics, log } = services;
  return {
    list: () => listDecisions(database.sql, key),
    save: (record) => saveDecision(database.sql, installationId, { ...record, ...key }),
    saveExclusively: (decide) =>
      whilePicking(database, installationId, async (sql) => {
        const record = await decide({ load: (pull, at) => facts.load(pull, at, sql) });
        return saveDecision(sql, installationId, { ...record, ...key });
      }),
    discard: ({ id }) => discardDecision(database.sql, id),
    async complete({ id, mode, decision }) {
      if (decision.takesOneReviewer) await saveTakesOneReviewer(database.sql, key.repositoryId, true);
      await completeDecision(database.sql, id);
      if (mode === "answer") return;
      metrics.decisions.inc({ mode });
      log.info({ decisionId: id, mode, picks: decision.picks.length }, "Decided");
    },
  };
}
