// What a team with a CODEOWNERS file would use instead of the bot: the owners of the changed files take turns.
import { pullAsOf } from "../history/as-of.js";
import { cleanPull } from "../history/clean.js";
import type { Time } from "../history/time.js";
import type { Login } from "../history/types.js";
import { OfflineWorld } from "../policy/offline-world.js";
import { Timeline } from "../training/timeline.js";
import type { ObeyedWorld } from "./obeyed-world.js";
import type { Picks } from "./result.js";
import { pastSettings, type Trial } from "./trial.js";

/**
 * Each group of owners gets one request before any gets a second, and whoever was asked longest ago goes first. Other
 * regular reviewers fill the places that owners cannot. Today's CODEOWNERS may name people who had not joined yet, so
 * only owners among that quarter's regular reviewers count. Returns undefined if no pull request has such an owner.
 */
export function rotateAmongOwners(trial: Trial, world: ObeyedWorld): Picks[] | undefined {
  if (!trial.codeowners) return undefined;
  // The history can state who was in which team at the time.
  const timeline = new Timeline(trial.pulls.map(cleanPull));
  const offline = new OfflineWorld(timeline.index, pastSettings(trial));
  const askedAt = new Map<Login, Time>();
  let hasOwners = false;

  const picks = world.picksBy(({ pull, team, places }) => {
    const at = pull.createdAt;
    timeline.advanceTo(at);
    const { ownersOf } = offline.query(pullAsOf(cleanPull(pull), at), at).context;
    const inTurn = [...team]
      .filter((login) => login !== pull.author)
      .sort((first, second) => (askedAt.get(first) ?? 0) - (askedAt.get(second) ?? 0) || (first < second ? -1 : 1));
    const groups = Array.from(new Set(pull.files.map((path) => ownersOf?.(path) ?? [])), (owners) =>
      inTurn.filter((login) => owners.includes(login)),
    ).filter((group) => group.length > 0);
    hasOwners ||= groups.length > 0;

    const order = new Set<Login>();
    for (const group of groups) if (!group.some((login) => order.has(login))) order.add(group[0]!);
    const owners = inTurn.filter((login) => groups.some((group) => group.includes(login)));
    const picked = [...new Set([...order, ...owners, ...inTurn])].slice(0, places);
    for (const login of picked) askedAt.set(login, at);
    return picked;
  });
  return hasOwners ? picks : undefined;
}
