import { readOwnersAudit } from "../../../bot/caches/owner-audits.js";
import type { Services } from "../../../bot/services.js";
import { withNamedPeople } from "../../../history/people.js";
import { HOUR, YEAR } from "../../../history/time.js";
import type { Audit } from "../../../owners/audit.js";
import { type KnowledgeMap, mapKnowledge } from "../../../owners/knowledge-map.js";
import { Survey } from "../../../owners/survey.js";
import { headline } from "../../../owners/wording.js";
import type { Config } from "../../../policy/config/schema.js";
import { listOpenings, loadHistory } from "../../../store/history/load-history.js";
import { Empty, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { dateAndTime, whole } from "../../components/format.js";
import { FindingTable, LineTable, Notes } from "../../components/owners.js";
import { Breadcrumb, Frame } from "../frame.js";
import { sparingQuota } from "../notices.js";
import { type PageRequest, readId, repositoryNamedIn, type VisibleRepository } from "../page.js";

const ROWS_ON_A_PAGE = 50;
/** The map on a repository's own page is drawn from this many of the latest pull requests. */
const PULLS_MAPPED = 1_000;

/** Only members have this page, since it tells who has access and who is in which team. */
export async function ownersPage(request: PageRequest): Promise<Markup | undefined> {
  const visible = repositoryNamedIn(request);
  if (!visible?.owner.isMember) return undefined;
  const { services, query } = request;
  const { repository } = visible;
  const content = await sparingQuota(services, repository, async () => (
    <AuditSections audit={await readOwnersAudit(services, repository, { fresh: true })} query={query} />
  ));
  return (
    <Frame request={request} title={`Owners of ${repository.owner}/${repository.name}`}>
      <header>
        <Breadcrumb request={request} {...visible} here="Owners" />
        <h1>Who really owns this code</h1>
        <p class="muted">
          For the corrected CODEOWNERS file, or a draft of one, run{" "}
          <code>reviewgraph owners --write .github/CODEOWNERS</code> in a clone.
        </p>
        {repository.syncedAt === null && <p class="alert">The history is still being read, so findings may change.</p>}
      </header>
      {content}
    </Frame>
  );
}

function AuditSections({ audit, query }: { audit: Audit; query: PageRequest["query"] }): Markup {
  const findings = paginate(audit.findings, query, "findings");
  const lines = paginate(audit.lines, query, "lines");
  return (
    <>
      <Section title="Findings" lead={`${headline(audit)} Checked ${dateAndTime(audit.at)}.`}>
        {findings.rows.length > 0 ? <FindingTable findings={findings.rows} /> : <Empty>Nothing needs changing.</Empty>}
        {findings.links}
        <Notes notes={audit.notes} />
      </Section>
      <Section title="Who reviewed each line's files">
        {lines.rows.length > 0 ? (
          <LineTable lines={lines.rows} />
        ) : (
          <Empty>{audit.hasCodeowners ? "CODEOWNERS has no valid line." : "There is no CODEOWNERS file."}</Empty>
        )}
        {lines.links}
      </Section>
    </>
  );
}

/** Returns the rows of the page that the query's `parameter` asks for, with links to the previous and next pages. */
function paginate<Row>(
  all: readonly Row[],
  query: PageRequest["query"],
  parameter: string,
): { rows: Row[]; links?: Markup } {
  const last = Math.ceil(all.length / ROWS_ON_A_PAGE);
  if (last <= 1) return { rows: [...all] };
  const page = Math.min(last, readId(query[parameter]) || 1);
  const start = (page - 1) * ROWS_ON_A_PAGE;
  const rows = all.slice(start, start + ROWS_ON_A_PAGE);
  const links = (
    <p class="muted small">
      {page > 1 && [<a href={`?${parameter}=${page - 1}`}>Previous {parameter}</a>, " · "]}
      {whole(start + 1)} to {whole(start + rows.length)} of {whole(all.length)}
      {page < last && [" · ", <a href={`?${parameter}=${page + 1}`}>More {parameter}</a>]}
    </p>
  );
  return { rows, links };
}

/**
 * Returns who knows which directories. People who have left are marked only for members, and only if GitHub answers.
 */
export async function readKnowledgeMap(
  { database: { sql }, directories, clock }: Services,
  { owner, repository }: VisibleRepository,
  config: Config,
): Promise<KnowledgeMap> {
  const at = clock();
  const [[since = at], directory] = await Promise.all([
    listOpenings(sql, repository.id, at - YEAR, PULLS_MAPPED),
    owner.isMember ? directories.of(repository, HOUR).catch(() => undefined) : undefined,
  ]);
  const pulls = (await loadHistory(sql, repository.id, since)).map((pull) =>
    withNamedPeople(pull, repository.namedPeople),
  );
  const map = mapKnowledge(new Survey({ at, pulls, config, directory: directory ?? { teams: [] } }));
  return directory ? map : { ...map, leavers: new Set() };
}
