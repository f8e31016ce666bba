import type { DecisionMode } from "../../../policy/decision-log.js";
import type { Decision, Goal } from "../../../policy/types.js";
import { findDecision, listNeighbours } from "../../../store/dashboard/decisions.js";
import { findLogins } from "../../../store/dashboard/people.js";
import type { Sql } from "../../../store/database/database.js";
import type { StoredDecision } from "../../../store/decisions.js";
import type { Markup } from "../../components/document.js";
import { dateAndTime } from "../../components/format.js";
import { Candidates, Excluded, pullUrl } from "../candidates.js";
import { withDiscretion } from "../discretion.js";
import { Frame, Trail } from "../frame.js";
import type { PageRequest } from "../page.js";
import { Neighbourhood } from "./neighbourhood.js";

const MOST_NEIGHBOURS = 8;

const MODES: Record<DecisionMode, { pickLabel: string; effect: string }> = {
  request: { pickLabel: "Requested", effect: "" },
  suggest: { pickLabel: "Suggested", effect: "The picks were suggested, and nobody was requested." },
  shadow: { pickLabel: "Shadow pick", effect: "This was shadow mode, so nobody was told." },
  answer: { pickLabel: "", effect: "It only showed the ranking." },
};

const OCCASIONS: Record<Goal["kind"], string> = {
  fill: "automatically",
  command: "on a command",
  replace: "to replace a reviewer",
  refill: "to fill a place",
  remind: "to remind a reviewer",
  escalate: "to tell the author of a stall",
};

export async function decisionPage(request: PageRequest): Promise<Markup | undefined> {
  const { services, viewer, parameters } = request;
  const { sql } = services.database;
  if (!/^\d{1,15}$/.test(parameters.id!)) return undefined;
  const places = viewer.owners.flatMap((owner) => owner.repositories.map((repository) => ({ owner, repository })));
  const detail = await findDecision(
    sql,
    Number(parameters.id),
    places.map(({ repository }) => repository.id),
  );
  if (!detail) return undefined;
  const place = places.find(({ repository }) => repository.id === detail.repositoryId)!;
  const { number, title, author, mode, goal, madeAt, reviewers } = detail;
  const [decision, neighbours] = await Promise.all([
    withPresentLogins(sql, detail.decision).then((renamed) => withDiscretion(services, place, renamed)),
    listNeighbours(sql, detail, madeAt, MOST_NEIGHBOURS),
  ]);
  const { repository } = place;
  const ranking = { decision, repository, reviewers, pickLabel: MODES[mode].pickLabel };
  return (
    <Frame request={request} title={`#${number} in ${repository.owner}/${repository.name}`}>
      <header>
        <Trail request={request} place={place} here="Decision" />
        <h1>
          <bdi>{title}</bdi> <a href={pullUrl(repository, number)}>#{number}</a>
        </h1>
        <p class="muted">
          {author && ["Opened by ", <b>{author}</b>, ". "]}
          Decided {OCCASIONS[goal.kind]}, {dateAndTime(madeAt)}. {MODES[mode].effect}
        </p>
      </header>
      <Candidates {...ranking} />
      <Neighbourhood number={number} neighbours={neighbours} decision={decision} repository={repository} />
      <Excluded {...ranking} />
    </Frame>
  );
}

/** A decision names people as they were called then. */
async function withPresentLogins(sql: Sql, decision: StoredDecision["decision"]): Promise<Decision> {
  const logins = await findLogins(
    sql,
    decision.candidates.flatMap(({ id }) => id ?? []),
  );
  const present = new Map(decision.candidates.map(({ id, login }) => [login, id && logins.get(id)]));
  const rename = <Person extends { login: string }>(people: Person[]): Person[] =>
    people.flatMap((person) => {
      const login = present.get(person.login);
      return login ? { ...person, login } : [];
    });
  return { ...decision, candidates: rename(decision.candidates), picks: rename(decision.picks) };
}
