import { runCommand, triggerOf } from "../../engine/commands/run.js";
import { isPersonIn } from "../../history/people.js";
import { HOUR } from "../../history/time.js";
import { saveAbsence } from "../../store/absences.js";
import { admitCommand, isAnswered, markAnswered } from "../../store/commands.js";
import { findPullBasics } from "../../store/history/pull-basics.js";
import { job, type Payloads } from "../job-catalogue.js";
import type { Services } from "../services.js";
import { locateRepository } from "./installation.js";
import { actOnPull } from "./pull.js";
import { readPullContext } from "./pull-context.js";

// An insider is the author, or someone with read access. Insiders and writers share one count, but insiders stop at a
// lower limit, so they cannot use up the writers' share.
const HOURLY_LIMITS = {
  writer: { perPull: 40, perRepository: 400 },
  insider: { perPull: 20, perRepository: 100 },
  stranger: { perPull: 10, perRepository: 30 },
};

export async function handleCommand(services: Services, event: Payloads["command"]): Promise<void> {
  const { database, queue } = services;
  const { installationId, repositoryId, number } = event;
  const trigger = triggerOf(event);
  if (!(await admit(services, event, trigger))) return;
  const context = await readPullContext(services, event);
  const answer =
    context &&
    (await runCommand(context, event, async (statement) => {
      const saved = await saveAbsence(database.sql, installationId, statement);
      await queue.add(job("follow-up", { installationId }));
      return saved;
    }));
  if (!context || !answer) return;
  await actOnPull(services, context, { installationId, repositoryId, number });
  await markAnswered(database.sql, repositoryId, trigger);
}

/**
 * Whether to answer a command: it is not answered yet, and within the limits. A flood costs no quota, as this uses
 * caches.
 */
async function admit(services: Services, event: Payloads["command"], trigger: string): Promise<boolean> {
  const { sql } = services.database;
  const { repositoryId, number, person, at } = event;
  const repository = await locateRepository(services, event);
  if (!repository || !isPersonIn(repository, person.login) || (await isAnswered(sql, repositoryId, trigger)))
    return false;
  const access = (await services.directories.of(repository)).access.get(person.login);
  const isAuthor = (await findPullBasics(sql, repositoryId, [number])).get(number)?.authorId === person.id;
  const byInsider = isAuthor || access !== undefined;
  const limits = HOURLY_LIMITS[access && access !== "read" ? "writer" : byInsider ? "insider" : "stranger"];
  return admitCommand(sql, { repositoryId, number, trigger, byInsider, at }, { ...limits, since: at - HOUR });
}
