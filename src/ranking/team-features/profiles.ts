import { byOpening } from "../../history/opening-order.js";
import type { Time } from "../../history/time.js";
import type { Login, Profile, PullRequest } from "../../history/types.js";
import type { IndexView } from "../history-index.js";
import { OpeningList } from "../opening-list.js";
import type { Query } from "../ranker.js";

interface StatedProfile {
  createdAt: Time;
  number: number;
  profile: Profile;
}

const FIELDS = ["teams", "location"] as const;

/** The teams and locations that pull requests state in `people`. Each field holds until it is stated again. */
export class Profiles implements IndexView {
  private readonly statements = {
    teams: new Map<Login, OpeningList<StatedProfile>>(),
    location: new Map<Login, OpeningList<StatedProfile>>(),
  };

  apply(pull: PullRequest, previous: PullRequest | undefined): void {
    if (pull.people === previous?.people) return;
    for (const field of FIELDS) {
      const byLogin = this.statements[field];
      for (const login of Object.keys(previous?.people ?? {})) byLogin.get(login)?.remove(pull);
      for (const [login, profile] of Object.entries(pull.people ?? {})) {
        if (profile[field] === undefined) continue;
        if (!byLogin.has(login)) byLogin.set(login, new OpeningList());
        byLogin.get(login)!.add({ createdAt: pull.createdAt, number: pull.number, profile });
      }
    }
  }

  stated<Key extends keyof Profile>(field: Key, login: Login, { pull, at }: Query): Profile[Key] {
    const own = pull.people?.[login]?.[field];
    const latest = this.statements[field].get(login)?.latest(at, 1, pull)[0];
    return latest && (own === undefined || byOpening(latest, pull) > 0) ? latest.profile[field] : own;
  }

  /** Everyone whose teams may be stated by the time of the query. */
  withTeams(query: Query): Set<Login> {
    return new Set([...this.statements.teams.keys(), ...Object.keys(query.pull.people ?? {})]);
  }
}
