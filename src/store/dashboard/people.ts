import type { Account } from "../../history/snapshot.js";
import type { Login } from "../../history/types.js";
import type { Sql } from "../database/database.js";

/** Finds people by lower-case login, present or else former. Each comes with the given `names` that matched them. */
export function findPeopleNamed(sql: Sql, names: readonly string[]): Promise<(Account & { names: string[] })[]> {
  return sql(
    `select id, login, array_agg(name) as names from unnest($1::text[]) name, lateral (
       (select id, login from people where lower(login) = name)
       union all (select id, login from people where name = any(former_logins))
       limit 1
     ) person group by id, login order by lower(login)`,
    [names],
  );
}

/** Returns those of `logins` who have taken part in one of these repositories, as GitHub spells them. */
export async function keepInvolved(
  sql: Sql,
  logins: readonly string[],
  repositoryIds: readonly number[],
): Promise<Login[]> {
  const rows = await sql<{ login: Login }>(
    `select login from people, lateral (
       select from events where person_id = people.id and repository_id = any($2)
       union all select from pull_requests where author_id = people.id and repository_id = any($2)
       union all select from open_reviews where person_id = people.id and repository_id = any($2)
       limit 1
     ) involvement
     where lower(login) = any($1) order by lower(login)`,
    [logins.map((login) => login.toLowerCase()), repositoryIds],
  );
  return rows.map(({ login }) => login);
}

/** Returns these people under their present logins. An erased person is left out. */
export function findAccounts(sql: Sql, ids: readonly number[]): Promise<Account[]> {
  return sql<Account>("select id, login from people where id = any($1)", [ids]);
}
