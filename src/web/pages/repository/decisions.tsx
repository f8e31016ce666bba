import { DEFAULT_CONFIG } from "../../../policy/config/schema.js";
import { findLastValidConfig } from "../../../store/configs.js";
import { type DecisionSummary, listLatestDecisions } from "../../../store/dashboard/decisions.js";
import type { Repository } from "../../../store/repositories.js";
import type { Site } from "../../auth/site.js";
import { Badge, Empty, Logins, Problem, Records, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { date } from "../../components/format.js";
import { Breadcrumb, Frame } from "../frame.js";
import { decisionPath, type PageRequest, readId, repositoryNamedIn, repositoryPath } from "../page.js";

const ROWS_ON_A_PAGE = 50;

/**
 * Draws a repository's decisions, 50 to a page. `?pull=` takes a pull request's number or address, and lists only its
 * own.
 */
export async function decisionsPage(request: PageRequest): Promise<Markup | undefined> {
  const visible = repositoryNamedIn(request);
  if (!visible) return undefined;
  const { services, site, query } = request;
  const { sql } = services.database;
  const { repository } = visible;
  const typed = query.pull?.trim();
  const number = typed ? readId(/(?:^#?|\/pull\/)(\d{1,9})(?:$|[/#?])/.exec(typed)?.[1]) : undefined;
  const { count } = (await findLastValidConfig(sql, repository.id)) ?? DEFAULT_CONFIG;
  const wanted = { count, number, before: readId(query.before), limit: ROWS_ON_A_PAGE + 1 };
  const decisions = await listLatestDecisions(sql, repository.id, wanted);
  return (
    <Frame request={request} title={`Decisions in ${repository.owner}/${repository.name}`}>
      <header>
        <Breadcrumb request={request} {...visible} here="Decisions" />
        <h1>Decisions</h1>
      </header>
      {typed && number === undefined && <Problem>Give a pull request's number or its address on GitHub.</Problem>}
      <Decisions
        {...{ site, repository, decisions, number }}
        title={number === undefined ? "Newest first" : `On #${number}`}
        rows={ROWS_ON_A_PAGE}
      />
    </Frame>
  );
}

/** Draws `rows` decisions. Pass one more than that if there is one, and the table links to the older decisions. */
export function Decisions(props: {
  site: Site;
  repository: Repository;
  title: string;
  decisions: DecisionSummary[];
  rows: number;
  number?: number;
}): Markup {
  const { site, repository, title, rows, number } = props;
  const decisions = props.decisions.slice(0, rows);
  const path = `${repositoryPath(site, repository)}/decisions`;
  const link = ({ id, number, title }: DecisionSummary): Markup => (
    <a href={decisionPath(site, id)}>
      #{number} <bdi class="regular">{title}</bdi>
    </a>
  );
  return (
    <Section title={title}>
      {decisions.length === 0 ? (
        <Empty>No decisions yet. The first comes when a pull request is ready for review.</Empty>
      ) : (
        <Records
          rows={decisions}
          columns={[
            { heading: "Pull request", cell: link },
            {
              heading: "Picked",
              cell: ({ picked }) =>
                picked.length > 0 ? <Logins logins={picked} /> : <span class="muted">nobody</span>,
            },
            { heading: "Mode", cell: ({ mode }) => (mode === "answer" ? "ranking only" : mode) },
            { heading: "Outcome", fit: "tight", cell: outcomeOf },
            { heading: "Decided", fit: "tight", cell: ({ madeAt }) => date(madeAt) },
          ]}
        />
      )}
      {props.decisions.length > rows && (
        <a class="small" href={`${path}?before=${decisions.at(-1)!.id}${number ? `&pull=${number}` : ""}`}>
          Older decisions
        </a>
      )}
      <form class="lookup" action={path}>
        <label>
          Pull request number or address
          <input name="pull" value={number} required />
        </label>
        <button type="submit">Find decisions</button>
      </form>
    </Section>
  );
}

function outcomeOf({ picked, reviewers }: DecisionSummary): Markup | undefined {
  if (picked.length === 0) return undefined;
  if (picked.some((login) => reviewers.includes(login))) return <Badge tone="good">A pick reviewed</Badge>;
  return reviewers.length > 0 ? <Badge>Others reviewed</Badge> : <span class="muted">No review yet</span>;
}
