// Describes a page's viewer as an `Audience`, from which `policy/output/redact.ts` decides what they may be told.
import type { Services } from "../../bot/services.js";
import { holdsDefaults } from "../../github/config-files.js";
import { DEFAULT_CONFIG } from "../../policy/config/schema.js";
import { allTeams } from "../../policy/config/team-names.js";
import { type Audience, audienceOf } from "../../policy/output/audience.js";
import { type RedactedDecision, redact } from "../../policy/output/redact.js";
import { describeLeftAlone } from "../../policy/output/state-wording.js";
import type { LeftAlone, ReviewState } from "../../policy/review-state/types.js";
import type { Decision } from "../../policy/types.js";
import { findLastValidConfig, hasPrivateDefaults } from "../../store/configs.js";
import { keepInvolved } from "../../store/dashboard/people.js";
import type { VisibleRepository } from "./page.js";

/** Returns the audience for a repository's pages. Pass the `decisions` and `states` that the page will show. */
export async function viewerAudience(
  services: Services,
  { owner, repository }: VisibleRepository,
  decisions: readonly Decision[] = [],
  states: readonly ReviewState[] = [],
): Promise<Audience> {
  const { sql } = services.database;
  const excluded = decisions.flatMap(({ candidates }) => candidates.filter(({ exclusion }) => exclusion));
  const [config = DEFAULT_CONFIG, isPrivate, known] = await Promise.all([
    findLastValidConfig(sql, repository.id),
    hasPrivateDefaults(sql, repository.id),
    keepInvolved(
      sql,
      excluded.map(({ login }) => login),
      owner.repositories.map(({ id }) => id),
    ),
  ]);
  // Reading the teams can take a call to GitHub, so it is skipped unless something on the page names a team.
  const namesTeams = allTeams(config).length > 0 || decisions.some(namesTeam) || states.some(awaitsTeam);
  const directory = namesTeams ? await services.directories.of(repository) : { teams: [] };
  const seesConfig = maySeeConfig({ owner, repository }, isPrivate);
  const readers = owner.isMember ? "members" : "outside-collaborator";
  return { ...audienceOf({ readers, seesConfig }, config, directory), knownStrangers: new Set(known) };
}

/**
 * Tells whether the viewer may see the repository's config, which can inherit from a private `.github` repository.
 * Members may see it on a private repository, because the bot's comments there already tell them as much.
 */
export function maySeeConfig({ owner, repository }: VisibleRepository, hasPrivateDefaults: boolean): boolean {
  return !hasPrivateDefaults || (owner.isMember && repository.private) || owner.repositories.some(holdsDefaults);
}

/**
 * Tells whether the viewer may know that the config is broken, when the error may be in a private `.github` repository.
 * Members may, even if they cannot read that file, so that they can get it fixed.
 */
export function mayKnowOfErrors(isMember: boolean, seesConfig: boolean): boolean {
  return isMember || seesConfig;
}

/** Returns why the bot leaves a pull request alone, or undefined if the viewer may not know the reason. */
export function visibleReason(
  leftAlone: LeftAlone | undefined,
  { readers, seesConfig }: Audience,
): LeftAlone | undefined {
  const isHidden = leftAlone?.kind === "broken-config" && !mayKnowOfErrors(readers === "members", seesConfig);
  return isHidden ? undefined : leftAlone;
}

/** Returns the answer to a question about a pull request that the bot leaves alone, as far as the viewer may know it. */
export async function whyNobodyIsAsked(
  services: Services,
  visible: VisibleRepository,
  leftAlone: LeftAlone,
): Promise<string> {
  const audience = await viewerAudience(services, visible);
  const reason = visibleReason(leftAlone, audience);
  return `Nobody would be asked. ${reason ? describeLeftAlone(reason, audience) : "The bot is stopped in this repository."}`;
}

export async function redactForViewer(
  services: Services,
  visible: VisibleRepository,
  decision: Decision,
): Promise<RedactedDecision> {
  return redact(decision, await viewerAudience(services, visible, [decision]));
}

function namesTeam({ candidates: _, ...rest }: Decision): boolean {
  return rest.teamPicks.length > 0 || JSON.stringify(rest).includes('"team":');
}

function awaitsTeam({ awaitedTeams, requirements }: ReviewState): boolean {
  return awaitedTeams.length > 0 || requirements.some(({ teams, vacancy }) => vacancy && teams.length > 0);
}
