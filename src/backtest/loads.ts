import type { Login } from "../history/types.js";
import type { Assessment } from "./assessment.js";
import { frequencies } from "./frequencies.js";

/** Counts over the scored pull requests. */
export interface PersonLoad {
  login: Login;
  reviewed: number;
  /** Requests in the replay, at the config's `count`. */
  replayed: number;
  /** Requests in the obeyed protocol, where each pull request has as many reviewers as it really had. */
  obeyed: number;
}

/** Everyone who reviewed or was picked, the busiest real reviewer first. */
export function compareLoads({ replay, obeyed }: Assessment): PersonLoad[] {
  const scored = replay.rankers[0]!.predictions.filter((prediction) => prediction.scored);
  const reviews = frequencies(scored.flatMap(({ reviewers }) => reviewers));
  const replayed = frequencies(scored.flatMap(({ picked }) => picked));
  const requests = frequencies(obeyed?.rankers[0]?.picks.flatMap(({ picked }) => picked) ?? []);
  return Array.from(new Set([...reviews.keys(), ...replayed.keys()]), (login) => ({
    login,
    reviewed: reviews.get(login) ?? 0,
    replayed: replayed.get(login) ?? 0,
    obeyed: requests.get(login) ?? 0,
  }));
}
