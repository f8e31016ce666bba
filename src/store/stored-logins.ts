// Stored JSON names people by login, but a login can change and a person can be erased. So such JSON is kept beside
// the ids of its people, and passes through here on its way in and out.

import { GHOST } from "../history/people.js";
import type { Account } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import type { Sql } from "./database/database.js";

/** The keys that hold a login, or a list of them, in a pull request, a decision or a review state. */
const LOGIN_KEYS = new Set(
  "approvedBy assignees author by login people removed removedBy requested reviewer reviewers substitutes waitsFor".split(
    " ",
  ),
);

/** Returns the rows with everyone under the login that is stored for them now. Someone who was erased is `ghost`. */
export async function withStoredLogins<Row extends { accounts: Account[] }>(sql: Sql, rows: Row[]): Promise<Row[]> {
  const ids = new Set(rows.flatMap(({ accounts }) => accounts.map(({ id }) => id)));
  if (ids.size === 0) return rows;
  const people = await sql<Account>("select id, login from people where id = any($1)", [[...ids]]);
  const logins = new Map(people.map(({ id, login }) => [id, login]));
  return rows.map((given) => {
    const row = {
      ...given,
      accounts: [...new Map(given.accounts.map((each) => [`${each.id} ${each.login}`, each])).values()],
    };
    const outdated = row.accounts.filter(({ id, login }) => logins.get(id) !== login);
    if (outdated.length === 0) return row;
    const present = new Map(outdated.map(({ id, login }) => [login, logins.get(id) ?? GHOST]));
    const respell = (value: unknown): unknown =>
      Array.isArray(value) ? value.map(respell) : (present.get(value as Login) ?? value);
    const kept = { ...row, accounts: row.accounts.filter(({ id }) => logins.has(id)) };
    return JSON.parse(JSON.stringify(kept, (key, value) => (LOGIN_KEYS.has(key) ? respell(value) : value)));
  });
}
