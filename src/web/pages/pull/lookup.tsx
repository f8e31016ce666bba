import { readPullContext } from "../../../bot/jobs/pull-context.js";
import type { Services } from "../../../bot/services.js";
import { considerPerson } from "../../../engine/commands/answer.js";
import { HISTORY_LIMITS } from "../../../history/limits.js";
import { nameKey } from "../../../history/people.js";
import type { Login } from "../../../history/types.js";
import type { RedactedDecision } from "../../../policy/output/redact.js";
import { Problem, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { redactForViewer } from "../audience.js";
import { Standing } from "../candidates.js";
import { sparingQuota } from "../notices.js";
import type { VisibleRepository } from "../page.js";

const NO_PICKS = { picks: [], teamPicks: [], assignees: [], warnings: [], filesPartial: false };

export function Lookup({ typed, answer }: { typed?: string; answer?: Markup }): Markup {
  return (
    <Section title="Why not someone else?">
      <form class="lookup" id="lookup" action="#lookup">
        <label>
          A colleague's login
          <input
            name="person"
            value={typed}
            maxlength={HISTORY_LIMITS.nameLength}
            required
            spellcheck={false}
            autocapitalize="none"
          />
        </label>
        <button type="submit">Look up</button>
      </form>
      {answer}
    </Section>
  );
}

/** A decision keeps only its best candidates. Anyone else is ranked afresh, as `why` does. */
export async function lookUp(
  services: Services,
  visible: VisibleRepository,
  number: number,
  round: { decision: RedactedDecision; parts: ReadonlyMap<Login, string> } | undefined,
  typed = "",
): Promise<Markup | undefined> {
  const login = nameKey(typed);
  if (login === "") return undefined;
  if (!/^[^\s\p{Cc}]+$/u.test(login)) return <Problem>Give one GitHub login.</Problem>;
  const { repository } = visible;
  const recorded = round?.decision.candidates.find((candidate) => nameKey(candidate.login) === login);
  if (round && recorded && (recorded.exclusion || recorded.evidence.length > 0)) {
    return <Standing person={recorded} {...round} repository={repository} when="In this decision" />;
  }
  return sparingQuota(services, repository, async () => {
    const { installationId, id: repositoryId } = repository;
    const context = await readPullContext(services, { installationId, repositoryId, number });
    if (!context) return <Problem>GitHub no longer finds this pull request.</Problem>;
    if (!context.config) return <Problem>Nobody can be ranked until the config is fixed.</Problem>;
    const candidates = [await considerPerson(context, context.config, login)];
    const decision = await redactForViewer(services, visible, {
      ...NO_PICKS,
      ranker: context.config.ranker,
      candidates,
    });
    const [person] = decision.candidates;
    if (!person) return <Problem>Nobody called {typed.trim()} can review in this repository.</Problem>;
    return <Standing person={person} decision={decision} repository={repository} when="As of now" />;
  });
}
