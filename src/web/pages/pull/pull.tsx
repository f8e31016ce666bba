// This folder draws a pull request's page: whose turn it is, all that has happened, and one of the bot's decisions in
// detail.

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
import { PICK_LABELS, type ShownDecision, Story } from "./story.js";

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

/** Draws the page with decision `id` in detail. Without `id`, it shows the latest decision that picked people. */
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
  const decisions = await showDecisions(
    request,
    visible,
    stored.filter((logged) => logged.completed || logged.id === id),
  );
  const ranked = decisions.filter(({ goal }) => ranksPeople(goal));
  const shown =
    ranked.find((logged) => logged.id === id) ?? ranked.findLast(({ mode }) => mode !== "answer") ?? ranked.at(-1);
  const ranking = shown && {
    decision: shown.decision,
    repository,
    name: shown.name,
    reviewers: story.reviews.map(({ by }) => by),
    pickLabel: PICK_LABELS[shown.mode],
    pastActions: pastActionsIn(decisions, shown),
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
      <Story {...{ site, repository, story, decisions, shown }} />
      {ranking && [<Candidates {...ranking} />, <Excluded {...ranking} />]}
      {!ranking && !present && <Empty>The bot picked nobody here.</Empty>}
      <Lookup typed={query.person} answer={answer} />
      {shown && <Neighbourhood {...{ number, neighbours, repository }} decision={shown.decision} />}
    </Frame>
  );
}

/** Names each decision, and redacts it for the viewer. Only those that picked people get a number. */
async function showDecisions(
  { services }: PageRequest,
  visible: VisibleRepository,
  stored: LoggedDecision[],
): Promise<ShownDecision[]> {
  const ids = stored.flatMap(({ decision }) => decision.candidates.flatMap(({ id }) => id ?? []));
  const accounts = await findAccounts(services.database.sql, [...new Set(ids)]);
  let count = 0;
  const nameOf = ({ mode, goal }: LoggedDecision): string => {
    if (isReminder(goal)) return "A reminder";
    if (!ranksPeople(goal)) return "A new request";
    return mode === "answer" ? "A ranking" : `Decision ${++count}`;
  };
  const decisions = withPresentLogins(stored, { accounts });
  const audience = await viewerAudience(
    services,
    visible,
    decisions.map(({ decision }) => decision),
  );
  return decisions.map((logged) => ({ ...logged, name: nameOf(logged), decision: redact(logged.decision, audience) }));
}

/** Returns what the bot did with each person up to the shown decision, such as "was picked in decision 1". */
function pastActionsIn(decisions: readonly ShownDecision[], shown: ShownDecision): Map<Login, string> {
  const actions = new Map<Login, string>();
  const note = (login: Login, action: string): unknown =>
    actions.set(login, actions.has(login) ? `${actions.get(login)}, and ${action}` : `was ${action}`);
  for (const { id, name, mode, decision } of decisions.filter(({ id }) => id <= shown.id)) {
    const when = id === shown.id ? "this decision" : name.toLowerCase();
    for (const login of replacedIn(decision)) note(login, `taken off in ${when}`);
    if (id !== shown.id && mode !== "shadow") for (const { login } of decision.picks) note(login, `picked in ${when}`);
  }
  return actions;
}
