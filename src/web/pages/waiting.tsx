import type { Child } from "hono/jsx";
import { DAY } from "../../history/time.js";
import { ABANDONED_AFTER } from "../../policy/load.js";
import { listConfigStates } from "../../store/dashboard/health.js";
import { Badge, Empty, Logins, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted, duration, whole } from "../components/format.js";
import { Breadcrumb, Frame } from "./frame.js";
import { activeIds, findStalled, isAwaited, readOpenPulls, type WaitingPull } from "./open-work.js";
import { decisionPath, ownerNamedIn, type PageRequest, pullPath, pullUrl, repositoryNamedIn } from "./page.js";

const TITLE = "Waiting for a reviewer";
const LEAD =
  "Pull requests that no person is asked to review, or whose reviewer has been silent too long. Oldest first.";
const ROWS_IN_A_SECTION = 10;
const ROWS_ON_A_PAGE = 100;
// Otherwise what a team gave up on years ago would head the list for ever.
const DORMANT_AFTER = 90 * DAY;

interface ListProps {
  request: PageRequest;
  waiting: WaitingPull[];
}

/** The head of the list. The whole of it is at `path`. */
export function Waiting({ request, waiting, path }: ListProps & { path: string }): Markup {
  const [live, dormant] = splitDormant({ request, waiting });
  return (
    <Section title={TITLE} lead={LEAD}>
      {live.length === 0 ? (
        <Empty>Nothing is stalled or without a reviewer.</Empty>
      ) : (
        <WaitingTable request={request} waiting={live.slice(0, ROWS_IN_A_SECTION)} status={stallOf} />
      )}
      {(live.length > ROWS_IN_A_SECTION || dormant.length > 0) && (
        <p class="row small">
          {live.length > ROWS_IN_A_SECTION && <a href={path}>All {whole(live.length)}</a>}
          {dormant.length > 0 && <DormantLink path={path} count={dormant.length} />}
        </p>
      )}
    </Section>
  );
}

/** For an organisation, or for one of its repositories. */
export async function waitingPage(request: PageRequest): Promise<Markup | undefined> {
  const { services, parameters, query } = request;
  const owner = ownerNamedIn(request);
  const repository = repositoryNamedIn(request)?.repository;
  if (!owner || (parameters.name === undefined ? !owner.isMember : !repository)) return undefined;
  const repositories = repository ? [repository] : owner.repositories;
  const [pulls, configs] = await Promise.all([
    readOpenPulls(services, repositories),
    listConfigStates(services.database.sql, activeIds(repositories)),
  ]);
  const [live, dormant] = splitDormant({
    request,
    waiting: findStalled(pulls, repositories, configs, services.clock()),
  });
  const showsDormant = query.dormant !== undefined;
  const waiting = showsDormant ? dormant : live;
  const from = Math.max(0, Number.parseInt(query.from ?? "", 10) || 0);
  const shown = waiting.slice(from, from + ROWS_ON_A_PAGE);
  const rest = waiting.length - from - ROWS_ON_A_PAGE;
  return (
    <Frame request={request} title={TITLE}>
      <header>
        <Breadcrumb request={request} owner={owner} repository={repository} here="Waiting" />
        <h1>{showsDormant ? `Waiting for over ${duration(DORMANT_AFTER)}` : TITLE}</h1>
        <p class="muted">{LEAD}</p>
      </header>
      <Section title={counted(waiting.length, "pull request")}>
        {shown.length > 0 && <WaitingTable request={request} waiting={shown} status={stallOf} />}
        <p class="row small">
          {rest > 0 && (
            <a href={`?${showsDormant ? "dormant&" : ""}from=${from + ROWS_ON_A_PAGE}`}>{whole(rest)} more</a>
          )}
          {!showsDormant && dormant.length > 0 && <DormantLink path="" count={dormant.length} />}
        </p>
      </Section>
    </Frame>
  );
}

function splitDormant({ request, waiting }: ListProps): [live: WaitingPull[], dormant: WaitingPull[]] {
  const limit = request.services.clock() - DORMANT_AFTER;
  return [waiting.filter(({ since }) => since > limit), waiting.filter(({ since }) => since <= limit)];
}

function DormantLink({ path, count }: { path: string; count: number }): Markup {
  return (
    <a href={`${path}?dormant`}>
      {whole(count)} more, waiting for over {duration(DORMANT_AFTER)}
    </a>
  );
}

function stallOf({ pull, reviewers }: WaitingPull): Child {
  if (reviewers.length > 0) return ["No review from ", <Logins logins={reviewers.map(({ login }) => login)} />];
  return pull.skipped ? <Badge>Skipped by the config</Badge> : <Badge tone="warn">No person is asked</Badge>;
}

/** One person's list. Those that count as their load come first, and then those that have gone quiet. */
export function Reviews({ request, waiting, title }: ListProps & { title: string }): Markup {
  const open = waiting.filter(({ reviewers }) => reviewers[0]!.state === "open");
  const lapsed = waiting.filter(({ reviewers }) => reviewers[0]!.state === "lapsed");
  const status = ({ reviewers }: WaitingPull): Child =>
    isAwaited(reviewers[0]!) ? <Badge tone="accent">Review requested</Badge> : "Reviewed, not approved";
  return (
    <Section title={title}>
      {open.length === 0 ? (
        <Empty>No open reviews.</Empty>
      ) : (
        <WaitingTable request={request} waiting={open} status={status} />
      )}
      {lapsed.length > 0 && (
        <details open={lapsed.length <= ROWS_IN_A_SECTION}>
          <summary>
            {whole(lapsed.length)} more, on which nothing has happened for {duration(ABANDONED_AFTER)}
          </summary>
          <WaitingTable request={request} waiting={lapsed} status={status} />
        </details>
      )}
    </Section>
  );
}

function WaitingTable({ request, waiting, status }: ListProps & { status(row: WaitingPull): Child }): Markup {
  const { site, services } = request;
  const now = services.clock();
  return (
    <Records
      rows={waiting}
      columns={[
        {
          heading: "Pull request",
          cell: ({ repository, pull: { number, title, author } }) => [
            <a href={pullUrl(repository, number)}>
              <bdi>{title}</bdi>
            </a>,
            <div class="aside">
              {repository.owner}/{repository.name} #{number}
              {author && ` by ${author}`}
            </div>,
          ],
        },
        { heading: "State", cell: status },
        { heading: "Waiting for", fit: "tight", cell: ({ since }) => duration(Math.max(0, now - since)) },
        {
          heading: "Why",
          fit: "tight",
          cell: ({ repository, pull: { number, latestDecisionId } }) =>
            latestDecisionId === null ? (
              <a href={pullPath(site, repository, number)}>Story</a>
            ) : (
              <a href={decisionPath(site, latestDecisionId)}>Decision</a>
            ),
        },
      ]}
    />
  );
}
