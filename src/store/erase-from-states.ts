// Takes an erased person out of the stored review states.

import type { Sql } from "./database/database.js";
import { toJson } from "./database/to-json.js";
import type { StateRow } from "./review-states.js";
import { PULL_KEY } from "./sql-fragments.js";
import { withStoredLogins } from "./stored-logins.js";

/** Rewrites the rows that name someone who has just been erased. `sql` must be the transaction that deleted them. */
export async function eraseFromStates(sql: Sql, person: { id: number; pattern: string }): Promise<void> {
  const naming = await sql<StateRow>(
    `select ${PULL_KEY}, pull, notes, accounts, state from review_states
     where concat(pull, notes, accounts, state) ~* $2 or strpos(accounts::text, $1::text) > 0 for update`,
    [person.id, person.pattern],
  );
  // The notes can name the person without an id, so all but the observations are dropped, and read again when needed.
  const rows = (await withStoredLogins(sql, naming)).map((row) => ({
    ...row,
    repository_id: row.repositoryId,
    notes: { observations: row.notes.observations },
  }));
  await sql(
    `update review_states stored set revision = stored.revision + 1,
       (pull, notes, accounts, state) = (given.pull, given.notes, given.accounts, given.state)
     from json_populate_recordset(null::review_states, $1) given
     where (stored.repository_id, stored.number) = (given.repository_id, given.number)`,
    [toJson(rows)],
  );
}
