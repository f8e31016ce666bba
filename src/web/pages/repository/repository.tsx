import { mapKnowledge } from "../../../backtest/knowledge.js";
import { BULK_FILE_COUNT } from "../../../history/clean.js";
import { YEAR } from "../../../history/time.js";
import { DEFAULT_CONFIG } from "../../../policy/config/schema.js";
import { listChanges } from "../../../store/dashboard/changes.js";
import { type DecisionSummary, listLatestDecisions } from "../../../store/dashboard/decisions.js";
import { listConfigStates } from "../../../store/dashboard/health.js";
import type { Site } from "../../auth/site.js";
import { Badge, Empty, Records, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { date } from "../../components/format.js";
import { Dependences, KnowledgeMap } from "../../components/knowledge.js";
import { Frame, Trail } from "../frame.js";
import { Backfill, ConfigErrors, Failures, Mode, recentFailures } from "../health.js";
import { type PageRequest, placeNamedIn } from "../page.js";
import { Outcomes, readPeriods } from "./outcomes.js";
import { Question } from "./reviewers.js";

const PULLS_MAPPED = 1_000;
const DECISIONS_LISTED = 12;

export async function repositoryPage(request: PageRequest): Promise<Markup | undefined> {
  const place = placeNamedIn(request);
  if (!place) return undefined;
  const { services, site } = request;
  const { sql } = services.database;
  const { repository } = place;
  const configs = await listConfigStates(sql, [repository.id]);
  const { count } = configs.get(repository.id)!.config ?? DEFAULT_CONFIG;
  const [failures, periods, changes, decisions] = await Promise.all([
    recentFailures(services, [repository]),
    readPeriods(sql, repository, count, services.clock()),
    listChanges(sql, repository.id, services.clock() - YEAR, { pulls: PULLS_MAPPED, files: BULK_FILE_COUNT }),
    listLatestDecisions(sql, repository.id, DECISIONS_LISTED),
  ]);
  const knowledge = mapKnowledge(changes);
  return (
    <Frame request={request} title={`${repository.owner}/${repository.name}`}>
      <header>
        <Trail request={request} place={place} />
        <div class="row">
          <h1>{repository.name}</h1>
          <Mode repository={repository} state={configs.get(repository.id)!} />
        </div>
        <p class="muted">
          Installed {date(repository.installedAt)} · <Backfill repository={repository} /> ·{" "}
          <a href={repository.url}>Open on GitHub</a>
        </p>
      </header>
      <ConfigErrors repositories={[repository]} configs={configs} />
      <Outcomes periods={periods} />
      <Section title="Who should review these paths?">
        <Question site={site} repository={repository} />
      </Section>
      <KnowledgeMap knowledge={knowledge} />
      {knowledge.changes > 0 && <Dependences knowledge={knowledge} />}
      <Decisions site={site} decisions={decisions} />
      {failures.length > 0 && <Failures failures={failures} repositories={[repository]} />}
    </Frame>
  );
}

function Decisions({ site, decisions }: { site: Site; decisions: DecisionSummary[] }): Markup {
  const link = ({ id, number, title }: DecisionSummary): Markup => (
    <a href={`${site.root}/decisions/${id}`}>
      #{number} <bdi class="regular">{title}</bdi>
    </a>
  );
  return (
    <Section title="Latest decisions">
      {decisions.length === 0 ? (
        <Empty>No decisions yet. The first comes when a pull request is ready for review.</Empty>
      ) : (
        <Records
          rows={decisions}
          columns={[
            { heading: "Pull request", cell: link },
            { heading: "Picked", cell: ({ picked }) => <People logins={picked} /> },
            { heading: "Mode", cell: ({ mode }) => (mode === "answer" ? "ranking only" : mode) },
            { heading: "Outcome", fit: "tight", cell: outcomeOf },
            { heading: "Decided", fit: "tight", cell: ({ madeAt }) => date(madeAt) },
          ]}
        />
      )}
    </Section>
  );
}

function People({ logins }: { logins: string[] }): Markup {
  if (logins.length === 0) return <span class="muted">nobody</span>;
  return <>{logins.map((login, position) => [position > 0 && ", ", <bdi class="login">{login}</bdi>])}</>;
}

function outcomeOf({ picked, reviewers }: DecisionSummary): Markup | undefined {
  if (picked.length === 0) return undefined;
  if (picked.some((login) => reviewers.includes(login))) return <Badge tone="good">A pick reviewed</Badge>;
  return reviewers.length > 0 ? <Badge>Others reviewed</Badge> : <span class="muted">No review yet</span>;
}
