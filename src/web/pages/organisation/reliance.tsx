// The sections on code that depends on one person, gathered from the owners audits of an organisation's repositories.
import { setTimeout } from "node:timers/promises";
import { readOwnersAudit, type StoredAudit } from "../../../bot/caches/owner-audits.js";
import { nameKey } from "../../../history/people.js";
import { YEAR } from "../../../history/time.js";
import { type Finding, mostCostlyFirst } from "../../../owners/finding.js";
import { listBusiest, listWorkedIn } from "../../../store/dashboard/activity.js";
import type { Repository } from "../../../store/repositories.js";
import { Empty, Section } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { counted } from "../../components/format.js";
import { OnePersonDirectories } from "../../components/knowledge.js";
import { FoldedFindings, type ListedFinding } from "../../components/owners.js";
import { activeIds } from "../open-work.js";
import { type PageRequest, repositoryPath } from "../page.js";

/** Each audit costs calls to GitHub, and an organisation can have hundreds of repositories. */
const MOST_AUDITED = 20;
/** A page waits this many milliseconds for audits. A slower audit keeps running, and is ready for the next view. */
const PATIENCE = 1_000;

export async function onePersonSection(request: PageRequest, repositories: readonly Repository[]): Promise<Markup> {
  const { database, clock } = request.services;
  const ids = await listBusiest(database.sql, activeIds(repositories), clock() - YEAR);
  const { findings, unread } = await gather(request, repositories, ids, (audit) =>
    audit.findings.filter(({ kind }) => kind === "one-person"),
  );
  return <OnePersonDirectories findings={findings}>{unread}</OnePersonDirectories>;
}

export async function holdingsSection(
  request: PageRequest,
  repositories: readonly Repository[],
  login: string,
): Promise<Markup> {
  const { database, clock } = request.services;
  const key = nameKey(login);
  const [worked, busiest] = await Promise.all([
    listWorkedIn(database.sql, activeIds(repositories), clock() - YEAR, key),
    listBusiest(database.sql, activeIds(repositories), clock() - YEAR),
  ]);
  // The busiest repositories are added, because a person can own a CODEOWNERS line where they have never worked.
  const ids = [...new Set([...worked, ...busiest])];
  const { findings, unread } = await gather(request, repositories, ids, ({ soleHoldings }) =>
    soleHoldings.filter(({ owner }) => nameKey(owner!) === key),
  );
  return (
    <Section
      title="What rests on them alone"
      lead="Directories that nobody else knows, and CODEOWNERS lines on which they are the only owner."
    >
      {findings.length === 0 ? <Empty>Nothing was found.</Empty> : <FoldedFindings findings={findings} />}
      {unread}
    </Section>
  );
}

/**
 * Returns the findings that `select` takes from the first 20 repositories in `ids`, the most costly first. `unread`
 * links to the owners page of each repository that was left out.
 */
async function gather(
  { services, site }: PageRequest,
  repositories: readonly Repository[],
  ids: readonly number[],
  select: (audit: StoredAudit) => Finding[],
): Promise<{ findings: ListedFinding[]; unread?: Markup }> {
  const byId = new Map(repositories.map((repository) => [repository.id, repository]));
  const wanted = ids.map((id) => byId.get(id)!);
  const timeUp = setTimeout(PATIENCE, undefined, { ref: false });
  // A failure shows on the repository's own owners page, and must not take this page down.
  const audits = await Promise.all(
    wanted
      .slice(0, MOST_AUDITED)
      .map((repository) => Promise.race([readOwnersAudit(services, repository).catch(() => undefined), timeUp])),
  );
  const links = wanted.map((each) => ({ name: each.name, href: `${repositoryPath(site, each)}/owners` }));
  const findings = audits.flatMap((audit, position) =>
    audit ? select(audit).map((finding) => ({ ...finding, repository: links[position] })) : [],
  );
  const others = links.filter((_, position) => !audits[position]);
  const unread = (
    <details>
      <summary>
        This leaves out {counted(others.length, "repository", "repositories")}, which you can check one by one
      </summary>
      <p>{others.map(({ name, href }, position) => [position > 0 && ", ", <a href={href}>{name}</a>])}</p>
    </details>
  );
  return { findings: findings.sort(mostCostlyFirst), unread: others.length > 0 ? unread : undefined };
}
