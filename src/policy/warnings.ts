// What a valid config or CODEOWNERS file asks for that cannot be honoured. Decisions, check runs and the terminal all
// take their warnings from here.
import { isApp, nameKey } from "../history/people.js";
import type { Codeowners } from "./codeowners.js";
import { likelyMeant } from "./config/problems.js";
import type { Config } from "./config/schema.js";
import { allTeams, namesIn, reviewingTeams } from "./config/team-names.js";
import { isTeamName, NameResolver } from "./name-resolver.js";
import { patternListOf } from "./patterns/path-filter.js";
import type { ApplyingRule } from "./rules.js";
import type { Directory, Warning } from "./types.js";

const MAX_LOGINS_REPORTED = 20;

/**
 * Returns the part of a config that bears on one pull request, so that its comment warns of nothing else. It leaves out
 * the rules that do not apply, and the config's own teams that nothing else uses.
 */
export function configFor(config: Config, applying: readonly ApplyingRule[]): Config {
  const narrowed: Config = { ...config, rules: applying.map(({ rule }) => rule), teams: {} };
  // A set visits what is added while it is read, so teams are followed to any depth.
  const used = new Set(Object.values(namesIn(narrowed)).flat());
  for (const name of used)
    if (Object.hasOwn(config.teams, name)) for (const member of config.teams[name]!) used.add(member);
  return { ...narrowed, teams: Object.fromEntries(Object.entries(config.teams).filter(([name]) => used.has(name))) };
}

/** Returns warnings about logins that are unknown or renamed, and then about teams that are unknown or lack access. */
export function warningsAboutNames(config: Config, directory: Directory): Warning[] {
  const resolver = new NameResolver(config, directory);
  const unknown = allTeams(config).filter((name) => !resolver.team(name));
  const warnings = unknown.map((team): Warning => ({ kind: "unknown-team", team }));
  for (const name of reviewingTeams(config)) {
    const team = resolver.team(name);
    if (team && !team.canWrite) warnings.push({ kind: "team-lacks-access", team: name, secret: team.secret });
  }
  return [...warningsAboutLogins(config, directory, resolver), ...warnings];
}

/**
 * Returns at most 20 warnings. With a history file the collaborators are unknown, so logins are looked for in the
 * history.
 */
function warningsAboutLogins(config: Config, directory: Directory, resolver: NameResolver): Warning[] {
  const { access, spellings, teams } = directory;
  const { reviewers, colleagues, anyone } = namesIn(config);
  const logins = [...new Set([...reviewers, ...colleagues, ...anyone])].filter(
    (name) => !isTeamName(name) && !resolver.isConfigTeam(name) && !isApp(name),
  );
  const isHere = (key: string): boolean =>
    access ? resolver.accessOf(key) !== undefined : (spellings?.has(key) ?? true);
  const strangers = logins.filter((key) => !isHere(key));
  if (strangers.length === 0) return [];

  const everyone = [...(access?.keys() ?? spellings!.values())];
  const members = new Set(teams.flatMap((team) => team.members.map(nameKey)));
  const [mustBeHere, mustExist, inherited] = [new Set(reviewers), new Set(colleagues), new Set(config.inheritedNames)];
  const warnings: Warning[] = [];
  for (const login of strangers) {
    if (warnings.length === MAX_LOGINS_REPORTED) break;
    const now = directory.formerLogins?.get(login);
    // The organisation's file also speaks of people who work only in its other repositories.
    if (!now && !mustBeHere.has(login) && (members.has(login) || inherited.has(login))) continue;
    const alike = everyone.filter((other) => Math.abs(other.length - login.length) <= 2);
    const meant = now ?? likelyMeant(login, alike, login.length > 4 ? 2 : 1);
    if (now) warnings.push({ kind: "renamed-login", login, now });
    // Authors and bots need no access, so such a login is reported only if it looks like a typo for a collaborator's.
    else if (meant || mustBeHere.has(login) || mustExist.has(login))
      warnings.push({ kind: "unknown-login", login, meant });
  }
  return warnings;
}

/** Returns warnings if CODEOWNERS was refused, or if matching one of these files against patterns was given up. */
export function warningsAboutPatterns(
  config: Config,
  codeowners: Codeowners | undefined,
  files: readonly string[],
): Warning[] {
  const warnings: Warning[] = [];
  if (codeowners?.refusal) warnings.push({ kind: "codeowners-ignored", cause: codeowners.refusal });
  if (codeowners && files.some(codeowners.isTooSlowFor)) warnings.push({ kind: "slow-patterns", source: "codeowners" });
  const rules = config.rules.length > 0 && patternListOf(config.rules.flatMap(({ paths }) => paths));
  if (rules && files.some((file) => rules.isTooSlowForAllMatches(file)))
    warnings.push({ kind: "slow-patterns", source: "rules" });
  return warnings;
}
