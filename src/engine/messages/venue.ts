import type { ConfigInForce } from "../../bot/caches/config-in-force.js";
import type { RepositoryFacts } from "../../history/snapshot.js";
import type { Considered, PickBasis } from "../../policy/types.js";
import type { Evidence } from "../../ranking/evidence-types.js";

/** Where a message will be read. */
export interface Venue extends Pick<ConfigInForce, "hasPrivateDefaults"> {
  repository: RepositoryFacts;
}

/** Whether the config's words may come from a file that the readers cannot open. */
export function hidesConfig({ repository, hasPrivateDefaults }: Venue): boolean {
  return hasPrivateDefaults && !repository.private;
}

export function tellableBasis(basis: PickBasis, venue: Venue): PickBasis {
  return basis.kind === "rule" && hidesConfig(venue) ? { kind: "rule" } : basis;
}

/** The public may not see who has which role, and nobody is told what a stranger to this repository does elsewhere. */
export function tellableEvidence({ evidence, exclusion }: Considered, { repository }: Venue): Evidence[] {
  const passesForStranger = exclusion === "no-access" || (exclusion === "read-only" && !repository.private);
  return evidence.filter(({ kind }) =>
    kind === "maintainer" ? repository.private : kind !== "reviews-in-organisation" || !passesForStranger,
  );
}
