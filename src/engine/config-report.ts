// What the config check run says of a commit's files, besides their problems.
import { type ConfigFiles, holdsDefaults } from "../github/config-files.js";
import { nameKey } from "../history/people.js";
import type { RepositoryFacts } from "../history/snapshot.js";
import { lineHolding } from "../policy/config/load.js";
import { directoryKnownTo, repositoryAudience } from "../policy/output/audience.js";
import { redactWarnings } from "../policy/output/redact.js";
import { describeWarning } from "../policy/output/wording.js";
import type { Directory, Warning } from "../policy/types.js";
import { warningsAboutNames } from "../policy/warnings.js";
import { type FileNote, parseConfigFiles } from "./config-in-force.js";

/**
 * Returns a note on each name in the repository's own config file that matches nobody. Anyone can open a pull request
 * that adds a name, so the notes reveal only what the repository's readers could find out anyway.
 */
export function notesOnNames(files: ConfigFiles, repository: RepositoryFacts, directory: Directory): FileNote[] {
  const own = files.repository ?? files.autoAssign;
  // The organisation's file is read too, since the repository's file may name teams that it defines.
  const { config } = parseConfigFiles(files);
  if (!config || !own?.text || own.inherited) return [];
  const { path, text } = own;
  const audience = repositoryAudience({ repository, hasPrivateDefaults: false }, config, { teams: [] });
  const inherited = new Set(config.inheritedNames);
  const nameIn = (warning: Warning): string =>
    "team" in warning ? warning.team : "login" in warning ? warning.login : "";
  const isWorthSaying = (warning: Warning): boolean => {
    if (inherited.has(nameKey(nameIn(warning))) || ("team" in warning && !repository.private)) return false;
    // The organisation's defaults are for its other repositories, where other people have access.
    const isAboutAccess = warning.kind === "team-lacks-access" || (warning.kind === "unknown-login" && !warning.meant);
    return !(isAboutAccess && holdsDefaults(repository));
  };
  const warnings = warningsAboutNames(config, directoryKnownTo(audience, directory)).filter(isWorthSaying);
  return redactWarnings(warnings, audience).map((warning) => ({
    path,
    line: lineHolding(text, nameIn(warning)),
    message:
      describeWarning(warning) + (warning.kind === "unknown-team" ? " A secret team is not looked for here." : ""),
  }));
}
