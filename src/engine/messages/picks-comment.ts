import type { Settings } from "../../bot/settings.js";
import type { Decision, ReviewerPick } from "../../policy/types.js";
import { describeEvidence, describeRole } from "../../policy/wording.js";
import type { StoredDecision } from "../../store/decisions.js";
import { COMMAND } from "../commands/parse.js";
import { replacedBy } from "../retries.js";
import { code, styleFor } from "./markdown.js";
import { notesOn } from "./notes.js";
import { tellableBasis, tellableEvidence, type Venue } from "./venue.js";

const FACTS_EACH = 2;
// Keeps the comment readable, and far below GitHub's 65,536 characters.
const MAX_LINES = 20;

/** The pull request's one comment, from all its decisions, oldest first. */
export function picksComment(
  decisions: readonly StoredDecision[],
  venue: Venue,
  settings: Pick<Settings, "publicUrl" | "oauth">,
): string {
  const latest = decisions.at(-1)!;
  const lines = new Map<string, string>();
  for (const { decision, goal } of decisions.filter(({ mode }) => mode === latest.mode)) {
    for (const login of replacedBy({ goal, decision })) lines.delete(login);
    for (const pick of decision.picks)
      lines.set(pick.login, `- **${code(pick.login)}** ${reasonsFor(pick, decision, venue)}`);
    for (const slug of decision.teamPicks) lines.set(`/${slug}`, `- The team **${code(slug)}**, as the config asks`);
  }
  const shown = [...lines.values()].slice(0, MAX_LINES);
  if (lines.size > MAX_LINES) shown.push(`- and ${lines.size - MAX_LINES} more`);
  const heading = latest.mode === "request" ? "Asked to review:" : "Suggested reviewers:";
  const details =
    settings.oauth && settings.publicUrl ? `[Details](${settings.publicUrl}/decisions/${latest.id}) · ` : "";
  return [
    ...(shown.length > 0 ? [heading, shown.join("\n")] : []),
    ...notesOn(latest.decision, venue),
    `<sub>${details}${code(`${COMMAND} help`)} lists the commands.</sub>`,
  ].join("\n\n");
}

function reasonsFor({ login, basis }: ReviewerPick, decision: Decision, venue: Venue): string {
  const style = styleFor(venue.repository);
  const person = decision.candidates.find((candidate) => candidate.login === login);
  const evidence = person ? tellableEvidence(person, venue).slice(0, FACTS_EACH) : [];
  const role = describeRole(tellableBasis(basis, venue), evidence, style);
  return `${role ? `(${role})` : ""} ${evidence.map((fact) => describeEvidence(fact, style)).join("; ")}`.trim();
}
