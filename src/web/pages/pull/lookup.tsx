// The "Why not someone else?" form on a pull request's page.
import { raw } from "hono/html";
import { readPullContext } from "../../../bot/jobs/pull-context.js";
import type { Services } from "../../../bot/services.js";
import { decisionsOn } from "../../../engine/carry-out.js";
import { considerPerson, standingOf } from "../../../engine/commands/answer.js";
import { describeStanding } from "../../../engine/messages/rankings.js";
import { HISTORY_LIMITS } from "../../../history/limits.js";
import { nameKey } from "../../../history/people.js";
import { redact } from "../../../policy/output/redact.js";
import { describeEvidence } from "../../../policy/output/wording.js";
import { Problem, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { viewerAudience, whyNobodyIsAsked } from "../audience.js";
import { htmlStyle } from "../candidates.js";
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

/**
 * Says why the person called `typed` would or would not be asked now, as the command `why` does. Returns undefined if
 * nothing was typed.
 */
export async function lookUp(
  services: Services,
  visible: VisibleRepository,
  number: number,
  typed = "",
): Promise<Markup | undefined> {
  const login = nameKey(typed);
  if (login === "") return undefined;
  if (!/^[^\s\p{Cc}]+$/u.test(login)) return <Problem>Give one GitHub login.</Problem>;
  const { repository } = visible;
  return sparingQuota(services, repository, async () => {
    const { installationId, id: repositoryId } = repository;
    const context = await readPullContext(services, { installationId, repositoryId, number });
    if (!context) return <Problem>GitHub no longer finds this pull request.</Problem>;
    if (!context.config)
      return <Problem>{await whyNobodyIsAsked(services, visible, { kind: "broken-config" })}</Problem>;
    const { config } = context;
    const person = await considerPerson(context, config, login);
    const ranking = { ...NO_PICKS, ranker: config.ranker, candidates: [person] };
    const earlier = (await decisionsOn(context)).map(({ decision }) => decision);
    const audience = await viewerAudience(services, visible, [ranking, ...earlier]);
    const standing = await standingOf(context, config, person, audience);
    // Redaction drops a person whom this viewer may not know about, unless the bot picked them on this pull request.
    if (redact({ ...ranking, picks: standing.picks ?? [] }, audience).candidates.length === 0) {
      return <Problem>Nobody called {typed.trim()} can review in this repository.</Problem>;
    }
    const style = htmlStyle(repository);
    const { evidence } = standing.person;
    return (
      <div class="stack" role="status">
        <p>{raw(describeStanding(standing, style))}</p>
        {evidence.length > 0 && (
          <ul class="reasons">
            {evidence.map((fact) => (
              <li>{raw(describeEvidence(fact, style))}</li>
            ))}
          </ul>
        )}
      </div>
    );
  });
}
