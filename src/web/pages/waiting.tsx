// The lists of waiting pull requests: an organisation's, a repository's, a team's, and one person's queue.

import type { Child } from "hono/jsx";
import { REVIEW_LAPSES_AFTER } from "../../policy/load.js";
import type { Audience } from "../../policy/output/audience.js";
import type { WaitInWords } from "../../policy/output/state-wording.js";
import type { ReviewState } from "../../policy/review-state/types.js";
import { Badge, Empty, Logins, Records, Section } from "../components/blocks.js";
import type { Markup } from "../components/document.js";
import { counted, dateAndTime, duration, whole } from "../components/format.js";
import { Breadcrumb, Frame } from "./frame.js";
import {
  FORGOTTEN_AFTER,
  type Part,
  partOf,
  type ReviewQueue,
  readWaiting,
  type WaitingPull,
  withWords,
  wordsFor,
} from "./open-work.js";
import { ownerNamedIn, type PageRequest, pullPath, pullUrl, repositoryNamedIn } from "./page.js";

const TITLE = "Waiting for a reviewer";
const LEAD = "Pull requests that wait for a reviewer, or have none. Urgent ones come first, and then the longest wait.";
const ROWS_IN_A_SECTION = 10;
const ROWS_ON_A_PAGE = 100;

/** The title of each part of the list. The keys appear in addresses, as in `/waiting?dormant`. */
const PARTS: Record<Part, string> = {
  reviewer: TITLE,
  author: "Waiting for the author",
  dormant: `Inactive for over ${duration(FORGOTTEN_AFTER)}`,
};

interface ListProps {
  request: PageRequest;
  waiting: WaitingPull[];
}

/** Draws the first ten pull requests that wait for a reviewer, and links to the whole list at `path`. */
export function Waiting({ request, waiting, path, lead = LEAD }: ListProps & { path: string; lead?: string }): Markup {
  const parts = split({ request, waiting });
  return (
    <Section title={TITLE} lead={lead}>
      {parts.reviewer.length === 0 ? (
        <Empty>Nothing is waiting for a reviewer.</Empty>
      ) : (
        <WaitingTable request={request} waiting={parts.reviewer.slice(0, ROWS_IN_A_SECTION)} />
      )}
      <p class="row small">
        {parts.reviewer.length > ROWS_IN_A_SECTION && <a href={path}>All {whole(parts.reviewer.length)}</a>}
        <PartLinks path={path} parts={parts} shown={["author", "dormant"]} />
      </p>
    </Section>
  );
}

/** Draws the whole waiting list of an organisation, or of one of its repositories. */
export async function waitingPage(request: PageRequest): Promise<Markup | undefined> {
  const { services, parameters } = request;
  const owner = ownerNamedIn(request);
  const repository = repositoryNamedIn(request)?.repository;
  if (!owner || (parameters.name === undefined ? !owner.isMember : !repository)) return undefined;
  return (
    <WaitingPage
      request={request}
      waiting={await readWaiting(services, repository ? [repository] : owner.repositories)}
      breadcrumb={<Breadcrumb request={request} owner={owner} repository={repository} here="Waiting" />}
    />
  );
}

/** Draws the part of the list that the address asks for, 100 pull requests to a page. */
export function WaitingPage({ request, waiting, breadcrumb }: ListProps & { breadcrumb: Markup }): Markup {
  const { query } = request;
  const parts = split({ request, waiting });
  const part = (["author", "dormant"] as const).find((name) => query[name] !== undefined) ?? "reviewer";
  const from = Math.max(0, Number.parseInt(query.from ?? "", 10) || 0);
  const shown = parts[part].slice(from, from + ROWS_ON_A_PAGE);
  const rest = parts[part].length - from - ROWS_ON_A_PAGE;
  const withAuthors = part === "reviewer" && from === 0 ? parts.author.slice(0, ROWS_IN_A_SECTION) : [];
  return (
    <Frame request={request} title={PARTS[part]}>
      <header>
        {breadcrumb}
        <h1>{PARTS[part]}</h1>
        {part === "reviewer" && <p class="muted">{LEAD}</p>}
      </header>
      <Section title={counted(parts[part].length, "pull request")}>
        {shown.length > 0 && <WaitingTable request={request} waiting={shown} />}
        <p class="row small">
          {rest > 0 && (
            <a href={`?${part === "reviewer" ? "" : `${part}&`}from=${from + ROWS_ON_A_PAGE}`}>{whole(rest)} more</a>
          )}
          {part === "reviewer" && <PartLinks path="" parts={parts} shown={["dormant"]} />}
        </p>
      </Section>
      {withAuthors.length > 0 && (
        <Section title={PARTS.author}>
          <WaitingTable request={request} waiting={withAuthors} />
          {parts.author.length > withAuthors.length && <a href="?author">All {whole(parts.author.length)}</a>}
        </Section>
      )}
    </Frame>
  );
}

function split({ request, waiting }: ListProps): Record<Part, WaitingPull[]> {
  const now = request.services.clock();
  const parts: Record<Part, WaitingPull[]> = { reviewer: [], author: [], dormant: [] };
  for (const pull of waiting) parts[partOf(pull, now)].push(pull);
  return parts;
}

function PartLinks(props: { path: string; parts: Record<Part, WaitingPull[]>; shown: Part[] }): Markup {
  const { path, parts, shown } = props;
  return (
    <>
      {shown
        .filter((part) => parts[part].length > 0)
        .map((part) => (
          <a href={`${path}?${part}`}>
            {whole(parts[part].length)} more, {PARTS[part].toLowerCase()}
          </a>
        ))}
    </>
  );
}

/** Draws one person's queue: first what waits for them, and then what waits for its author. */
export function Reviews({
  request,
  queue,
  title,
}: {
  request: PageRequest;
  queue: ReviewQueue;
  title: string;
}): Markup {
  const { forThem, lapsed, forOthers } = queue;
  return (
    <>
      <Section title={title}>
        {forThem.length === 0 ? <Empty>No open reviews.</Empty> : <WaitingTable request={request} waiting={forThem} />}
        {lapsed.length > 0 && (
          <details open={lapsed.length <= ROWS_IN_A_SECTION}>
            <summary>
              {whole(lapsed.length)} more, on which nothing has happened for {duration(REVIEW_LAPSES_AFTER)}
            </summary>
            <WaitingTable request={request} waiting={lapsed} />
          </details>
        )}
      </Section>
      {forOthers.length > 0 && (
        <Section title="Waiting for others" lead="These will come back when their authors have answered.">
          <WaitingTable request={request} waiting={forOthers} />
        </Section>
      )}
    </>
  );
}

async function WaitingTable({ request, waiting }: ListProps): Promise<Markup> {
  const { site, services, viewer } = request;
  const now = services.clock();
  const rows = await withWords(services, viewer.owners, waiting);
  return (
    <Records
      rows={rows}
      columns={[
        {
          heading: "Pull request",
          cell: ({ repository, number, title, author, state }) => [
            <a href={pullUrl(repository, number)}>
              <bdi>{title}</bdi>
            </a>,
            state.isUrgent && [" ", <Badge tone="bad">Urgent</Badge>],
            <div class="aside">
              {repository.owner}/{repository.name} #{number} by {author} ·{" "}
              <a href={pullPath(site, repository, number)}>Details</a>
            </div>,
          ],
        },
        { heading: "Whose turn", cell: ({ state, words }) => whoseTurn(state, words.waitsFor, now) },
        { heading: "Waited", fit: "tight", cell: ({ since }) => duration(Math.max(0, now - since)) },
        { heading: "Why, and what is next", fit: "prose", cell: ({ words }) => <Explanation words={words} /> },
      ]}
    />
  );
}

/** Each sentence has a line of its own, since many begin with a login in lower case. */
function Explanation({ words: { why, next } }: { words: WaitInWords }): Markup {
  return (
    <div class="explanation">
      {why.map((sentence) => [<p>{sentence}</p>, " "])}
      <div class="next">
        <b>Next:</b> <div>{next.map((sentence) => [<p>{sentence}</p>, " "])}</div>
      </div>
    </div>
  );
}

function whoseTurn({ turn, reviewers }: ReviewState, waitsFor: string[], now: number): Child {
  if (turn === "author") return "The author";
  if (waitsFor.length === 0) return turn === "nobody" ? "Nobody" : <Badge tone="warn">No reviewer</Badge>;
  const isOverdue = reviewers.some(({ login, overdueAt = Infinity }) => waitsFor.includes(login) && overdueAt <= now);
  return [<Logins logins={waitsFor} />, isOverdue && [" ", <Badge tone="warn">Overdue</Badge>]];
}

/** Draws whose turn it is on a pull request's own page, in the same words as its row in the lists. */
export function PresentState({
  state,
  audience,
  now,
}: {
  state: ReviewState;
  audience: Audience;
  now: number;
}): Markup {
  const words = wordsFor(state, audience);
  return (
    <Section title="Whose turn it is">
      <p>
        {whoseTurn(state, words.waitsFor, now)}, since {dateAndTime(state.since)}.
      </p>
      <Explanation words={words} />
    </Section>
  );
}
