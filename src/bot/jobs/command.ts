import { HOUR } from "../../history/time.js";
import { admitCommand, isAnswered } from "../../store/commands.js";
import { findPullStates } from "../../store/history/pull-state.js";
import type { Services } from "../services.js";
import type { Payloads } from "./catalogue.js";
import { locateRepository } from "./installation.js";

// Writers and other insiders are counted together. The others stop sooner, so they cannot use up the writers' share.
const HOURLY_LIMITS = {
  writer: { perPull: 40, perRepository: 400 },
  insider: { perPull: 20, perRepository: 100 },
  stranger: { perPull: 10, perRepository: 30 },
};

/** Whether a command is still to be answered. Only what is stored and cached is read, so a flood costs no quota. */
export async function admit(services: Services, remark: Payloads["command"], occasion: string): Promise<boolean> {
  const { sql } = services.database;
  const { repositoryId, number, person, at } = remark;
  const repository = await locateRepository(services, remark);
  if (!repository || (await isAnswered(sql, repositoryId, occasion))) return false;
  const access = (await services.directories.of(repository)).access.get(person.login);
  const isAuthor = (await findPullStates(sql, repositoryId, [number])).get(number)?.authorId === person.id;
  const byInsider = isAuthor || access !== undefined;
  const limits = HOURLY_LIMITS[access && access !== "read" ? "writer" : byInsider ? "insider" : "stranger"];
  return admitCommand(sql, { repositoryId, number, occasion, byInsider, at }, { ...limits, since: at - HOUR });
}
