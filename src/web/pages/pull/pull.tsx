// A pull request's page: its whole story, and one of the bot's rounds in detail.

import type { Login } from "../../../history/types.js";
import { redact } from "../../../policy/output/redact.js";
import {
  isReminder,
  type LoggedDecision,
  ranksPeople,
  replacedIn,
  withPresentLogins,
} from "../../../policy/review-state/decision-log.js";
import { listNeighbours } from "../../../store/dashboard/decisions.js";
import { findAccounts } from "../../../store/dashboard/people.js";
import { findPullOfDecision, findPullStory } from "../../../store/dashboard/story.js";
import { listDecisions } from "../../../store/decisions.js";
import { findStateRow } from "../../../store/review-states.js";
import { Badge, Empty } from "../../components/blocks.js";
import type { Markup } from "../../components/document.js";
import { viewerAudience } from "../audience.js";
import { Candidates, Excluded } from "../candidates.js";
import { Breadcrumb, Frame } from "../frame.js";
import { type PageRequest, pullUrl, readId, repositoryNamedIn, type VisibleRepository } from "../page.js";
import { PresentState } from "../waiting.js";
import { Lookup, lookUp } from "./lookup.js";
import { Neighbourhood } from "./neighbourhood.js";
import { PICK_LABELS, type ShownRound, Story } from "./story.js";

const MOST_NEIGHBOURS = 8;

export async function pullPage(request: PageRequest): Promise<Markup | undefined> {
  const visible = repositoryNamedIn(request);
  const number = readId(request.parameters.number);
  return visible && number !== undefined ? drawPull(request, visible, number) : undefined;
}

export async function decisionPage(request: PageRequest): Promise<Markup | undefined> {
  const id = readId(request.parameters.id);
  const pull = id === undefined ? undefined : await findPullOfDecision(request.services.database.sql, id);
  for (const owner of request.viewer.owners) {
    const repository = owner.repositories.find(({ id }) => id === pull?.repositoryId);
    if (repository) return drawPull(request, { owner, repository }, pull!.number, id);
  }
  return undefined;
}

async function drawPull(
  request: PageRequest,
  visible: VisibleRepository,
  number: number,
  id?: number,
): Promise<Markup | undefined> {
  const { services, site, query } = request;
  const { sql } = services.database;
  const { repository } = visible;
  const key = { repositoryId: repository.id, number };
  const story = await findPullStory(sql, key);
  if (!story) return undefined;
  const stored = await listDecisions(sql, key);
  const present = (await findStateRow(sql, key))?.state;
  const rounds = await showRounds(
    request,
    visible,
    stored.filter((round) => round.completed || round.id === id),
  );
  const ranked = rounds.filter(({ goal }) => ranksPeople(goal));
  const shown =
    ranked.find((round) => round.id === id) ?? ranked.findLast(({ mode }) => mode !== "answer") ?? ranked.at(-1);
  const ranking = shown && {
    decision: shown.decision,
    repository,
    round: shown.name,
    reviewers: story.reviews.map(({ by }) => by),
    pickLabel: PICK_LABELS[shown.mode],
    parts: partsIn(rounds, shown),
  };
  const [neighbours, answer] = await Promise.all([
    shown ? listNeighbours(sql, repository.id, shown.decision.similarPulls ?? [], shown.madeAt, MOST_NEIGHBOURS) : [],
    lookUp(services, visible, number, query.person),
  ]);
  const state = story.closedAt === null ? (story.draft ? "Draft" : "Open") : story.merged ? "Merged" : "Closed";
  return (
    <Frame request={request} title={`#${number} in ${repository.owner}/${repository.name}`}>
      <header>
        <Breadcrumb request={request} {...visible} here={`#${number}`} />
        <div class="row">
          <h1>
            <bdi>{story.title}</bdi> <a href={pullUrl(repository, number)}>#{number}</a>
          </h1>
          <Badge tone={state === "Open" ? "good" : undefined}>{state}</Badge>
        </div>
      </header>
      {present && (
        <PresentState
          state={present}
          audience={await viewerAudience(services, visible, [], [present])}
          now={services.clock()}
        />
      )}
      <Story {...{ site, repository, story, rounds, shown }} />
      {ranking && [<Candidates {...ranking} />, <Excluded {...ranking} />]}
      {!ranking && !present && <Empty>The bot picked nobody here.</Empty>}
      <Lookup typed={query.person} answer={answer} />
      {shown && <Neighbourhood {...{ number, neighbours, repository }} decision={shown.decision} />}
    </Frame>
  );
}

async function showRounds(
  { services }: PageRequest,
  visible: VisibleRepository,
  stored: LoggedDecision[],
): Promise<ShownRound[]> {
  const ids = stored.flatMap(({ decision }) => decision.candidates.flatMap(({ id }) => id ?? []));
  const accounts = await findAccounts(services.database.sql, [...new Set(ids)]);
  let count = 0;
  const nameOf = ({ mode, goal }: LoggedDecision): string => {
    if (isReminder(goal)) return "A reminder";
    if (!ranksPeople(goal)) return "A new request";
    return mode === "answer" ? "A ranking" : `Round ${++count}`;
  };
  const rounds = withPresentLogins(stored, { accounts });
  const audience = await viewerAudience(
    services,
    visible,
    rounds.map(({ decision }) => decision),
  );
  return rounds.map((round) => ({ ...round, name: nameOf(round), decision: redact(round.decision, audience) }));
}

/** What the bot had itself done with people, up to and in the round that is shown. */
function partsIn(rounds: readonly ShownRound[], shown: ShownRound): Map<Login, string> {
  const parts = new Map<Login, string>();
  const note = (login: Login, part: string): unknown =>
    parts.set(login, parts.has(login) ? `${parts.get(login)}, and ${part}` : `was ${part}`);
  for (const { id, name, mode, decision } of rounds.filter(({ id }) => id <= shown.id)) {
    const when = id === shown.id ? "this round" : name.toLowerCase();
    for (const login of replacedIn(decision)) note(login, `taken off in ${when}`);
    if (id !== shown.id && mode !== "shadow") for (const { login } of decision.picks) note(login, `picked in ${when}`);
  }
  return parts;
}
