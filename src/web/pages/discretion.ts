import type { Services } from "../../bot/services.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { teamsNamedIn } from "../../policy/config/team-names.js";
import { withheldExclusions } from "../../policy/discretion.js";
import { slugOf } from "../../policy/name-resolver.js";
import type { Considered, Decision, Exclusion } from "../../policy/types.js";
import { findLastValidConfig } from "../../store/configs.js";
import { keepInvolved } from "../../store/dashboard/people.js";
import type { Sql } from "../../store/database/database.js";
import type { Owner } from "../auth/viewers.js";
import type { Place } from "./page.js";

export interface ShownDecision extends Decision {
  /** Reasons that are all given in the same vague words. */
  withheld: ReadonlySet<Exclusion>;
}

/** A decision without what would reveal a hidden repository, or a team that is secret today. */
export async function withDiscretion(
  services: Services,
  { owner, repository }: Place,
  decision: Decision,
): Promise<ShownDecision> {
  const { sql } = services.database;
  const inConfig = teamsNamedIn((await findLastValidConfig(sql, repository.id)) ?? DEFAULT_CONFIG);
  const { picks, teamPicks, warnings } = decision;
  const namesTeams =
    inConfig.length + teamPicks.length + warnings.length > 0 || picks.some(({ basis }) => basis.kind === "team");
  const teams = namesTeams ? (await services.directories.of(repository)).teams : [];
  const isSecret = (name: string): boolean => teams.some(({ slug, secret }) => secret && slugOf(slug) === slugOf(name));
  return {
    ...decision,
    candidates: await visibleCandidates(sql, owner, decision),
    picks: picks.map((pick) =>
      pick.basis.kind === "team" && isSecret(pick.basis.team)
        ? { ...pick, basis: { ...pick.basis, secret: true } }
        : pick,
    ),
    teamPicks: teamPicks.filter((slug) => !isSecret(slug)),
    // The name in a warning may come from the organisation's own file.
    warnings: warnings.flatMap((warning) => {
      if (owner.isMember && !isSecret(warning.team)) return warning;
      return warning.kind === "unknown-team" ? [] : { ...warning, secret: true };
    }),
    withheld: withheldExclusions({ inOrganisation: owner.isMember, mayKnowConfig: !inConfig.some(isSecret) }),
  };
}

/** Rankers also find people through the organisation's other repositories, which the viewer may not be able to see. */
async function visibleCandidates(sql: Sql, owner: Owner, { candidates }: Decision): Promise<Considered[]> {
  const strangers = candidates
    .filter(({ exclusion }) => exclusion === "no-access" || exclusion === "read-only" || exclusion === "bot")
    .map(({ login }) => login);
  const involved = await keepInvolved(
    sql,
    strangers,
    owner.repositories.map(({ id }) => id),
  );
  return candidates
    .filter(({ login }) => !strangers.includes(login) || involved.includes(login))
    .map((candidate) => ({
      ...candidate,
      evidence: candidate.evidence.filter(({ kind }) => owner.isMember || kind !== "reviews-in-organisation"),
    }));
}
