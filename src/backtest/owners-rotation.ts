// A baseline for repositories that have a CODEOWNERS file: the owners of the changed files take turns.
import { pullAsOf } from "../history/as-of.js";
import { cleanPull } from "../history/clean.js";
import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import { OfflineWorld } from "../policy/offline-world.js";
import { Timeline } from "../training/timeline.js";
import { inRotation, type ObeyedWorld } from "./obeyed-world.js";
import type { Picks } from "./result.js";
import { pastSettings, type Trial } from "./trial.js";

/**
 * Returns the picks of a rotation among code owners, or undefined if no pull request has a regular among its owners.
 *
 * Each set of owners gets one request before any gets a second, and whoever was asked longest ago goes first. If there
 * are too few owners, other regulars are added. Only owners among that quarter's regulars count, since today's
 * CODEOWNERS may name people who had not joined yet.
 */
export function rotateAmongOwners(trial: Trial, world: ObeyedWorld): Picks[] | undefined {
  if (!trial.codeowners) return undefined;
  // The history can state who was in which team at the time.
  const timeline = new Timeline(trial.pulls.map(cleanPull));
  const offline = new OfflineWorld(timeline.index, pastSettings(trial));
  const askedAt = new Map<Login, Time>();
  let hasOwners = false;

  const picks = world.picksBy(({ pull, regulars, wanted }) => {
    const at = pull.createdAt;
    timeline.advanceTo(at);
    const { ownersOf } = offline.query(pullAsOf(cleanPull(pull), at), at).context;
    const inTurn = inRotation(regulars, pull.author, askedAt);
    const groups = Array.from(new Set(pull.files.map((path) => ownersOf?.(path) ?? [])), (owners) =>
      inTurn.filter((login) => owners.includes(login)),
    ).filter((group) => group.length > 0);
    hasOwners ||= groups.length > 0;

    const order = new Set<Login>();
    for (const group of groups) if (!group.some((login) => order.has(login))) order.add(group[0]!);
    const owners = inTurn.filter((login) => groups.some((group) => group.includes(login)));
    const picked = [...new Set([...order, ...owners, ...inTurn])].slice(0, wanted);
    for (const login of picked) askedAt.set(login, at);
    return picked;
  });
  return hasOwners ? picks : undefined;
}
