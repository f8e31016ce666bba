import type { Login } from "../history/types.js";
import type { PickBasis } from "../policy/types.js";
import type { Sql } from "./database/database.js";
import type { StoredDecision } from "./decisions.js";

/** A person who is being erased, with every name under which they may be stored. */
export interface Erased {
  id: number;
  /** Their present and former logins, in lower case. */
  logins: string[];
  /** A PostgreSQL regular expression that matches any of those logins as a whole word. */
  pattern: string;
}

type Recorded = Pick<StoredDecision, "id" | "goal" | "decision">;

/** Removes a person from the decisions with ids after `afterId`, up to `lastId`. `sql` must be a transaction. */
export async function eraseFromDecisions(sql: Sql, person: Erased, afterId: number, lastId: number): Promise<void> {
  const naming = await sql<Recorded>(
    `select id, goal, decision from decisions
     where id > $3 and id <= $4 and (decision::text || goal::text ~* $2 or strpos(decision::text, $1::text) > 0)
     for update`,
    [person.id, person.pattern, afterId, lastId],
  );
  await sql(
    `update decisions set goal = cleared.goal, decision = cleared.decision
     from json_to_recordset($1) as cleared (id bigint, goal json, decision json) where decisions.id = cleared.id`,
    [JSON.stringify(naming.map((recorded) => without(person, recorded)))],
  );
}

/**
 * Returns the decision with the person taken out of its lists. Where it needs someone, as the one replaced, they become
 * `ghost`.
 */
function without(person: Erased, { id, goal, decision }: Recorded): Recorded {
  // A login can change hands, so the id that it had in this decision settles whose it was.
  const ids = new Map([...decision.candidates, ...decision.picks].map((each) => [each.login, each.id]));
  const isThem = (login: Login): boolean =>
    ids.get(login) === undefined ? person.logins.includes(login.toLowerCase()) : ids.get(login) === person.id;
  const masked = (login: Login): Login => (isThem(login) ? "ghost" : login);
  const others = <Entry extends { login: Login }>(entries: Entry[]): Entry[] =>
    entries.filter(({ login }) => !isThem(login));
  const maskAuthor = <Entry extends { basis: PickBasis }>(entry: Entry): Entry =>
    "author" in entry.basis && entry.basis.author
      ? { ...entry, basis: { ...entry.basis, author: masked(entry.basis.author) } }
      : entry;
  return {
    id,
    goal: "people" in goal ? { ...goal, people: goal.people.map(masked) } : goal,
    decision: {
      ...decision,
      candidates: others(decision.candidates),
      picks: others(decision.picks).map(maskAuthor),
      unconstrainedPicks: decision.unconstrainedPicks && others(decision.unconstrainedPicks).map(maskAuthor),
      assignees: decision.assignees.filter((login) => !isThem(login)),
      warnings: decision.warnings.filter((warning) => !("login" in warning && isThem(warning.login))),
      vacancies: decision.vacancies?.map(maskAuthor),
      replacements: decision.replacements?.map((replacement) => ({
        ...replacement,
        ...(isThem(replacement.login) && { login: "ghost", id: undefined }),
        substitutes: replacement.substitutes.map(masked),
        vacancy: replacement.vacancy && maskAuthor(replacement.vacancy),
      })),
    },
  };
}
