import type { Account } from "../history/snapshot.js";
import type { Database, Sql } from "./database/database.js";
import { type Erased, eraseFromDecisions } from "./erase-from-decisions.js";
import { eraseFromStates } from "./erase-from-states.js";
import { dropJobsOf } from "./queue/jobs.js";

const NOT_ERASED = "id not in (select id from erased_people)";
const DECISIONS_AT_ONCE = 1_000;

/**
 * Stores accounts under the logins that GitHub gives them now.
 *
 * If a login has changed hands, its last holder is stored as `login#id` until they are seen again, and keeps their
 * history. An app keeps its first login that ends in `[bot]`, since GitHub gives a coding agent several at once.
 */
export async function saveAccounts(sql: Sql, accounts: readonly Account[]): Promise<void> {
  await sql(
    `with seen as (
         select distinct on (id) * from json_to_recordset($1) as given (id bigint, login text)
         where ${NOT_ERASED} and not exists (select from people where id = given.id and login like '%[bot]')
         order by id, login not like '%[bot]'
       ),
       added as (insert into people select * from seen order by id on conflict do nothing),
       renamed as (
         update people set login = seen.login, former_logins = former_logins || lower(split_part(people.login, '#', 1))
         from seen where people.id = seen.id and people.login <> seen.login
         returning 1
       ),
       displaced as (
         update people set login = people.login || '#' || people.id from seen
         where lower(people.login) = lower(seen.login) and people.id not in (select id from seen)
         returning 1
       )
     update identity_version set version = version + 1
     where exists (table renamed) or exists (table displaced)`,
    [JSON.stringify(accounts)],
  );
}

/** Whether the account is stored under exactly this login. */
export async function isKnownAccount(sql: Sql, account: Account): Promise<boolean> {
  return (await sql("select from people where id = $1 and login = $2", [account.id, account.login])).length > 0;
}

export async function findAccount(sql: Sql, login: string): Promise<Account | undefined> {
  return (await sql<Account>("select id, login from people where lower(login) = lower($1)", [login]))[0];
}

export async function findAccountById(sql: Sql, id: number): Promise<Account | undefined> {
  return (await sql<Account>("select id, login from people where id = $1", [id]))[0];
}

export async function mapLogins(sql: Sql, ids: readonly number[]): Promise<Map<number, string>> {
  const rows = await sql<Account>("select id, login from people where id = any($1)", [ids]);
  return new Map(rows.map(({ id, login }) => [id, login]));
}

/** Maps each former login of these people, in lower case, to their present login. */
export async function mapFormerLogins(sql: Sql, ids: readonly number[]): Promise<Map<string, string>> {
  const rows = await sql<{ former: string; login: string }>(
    "select unnest(former_logins) as former, login from people where id = any($1) order by id",
    [ids],
  );
  return new Map(rows.map(({ former, login }) => [former, login]));
}

export async function listErasedIds(sql: Sql): Promise<Set<number>> {
  return new Set((await sql<{ id: number }>("select id from erased_people")).map((row) => row.id));
}

/** Removes everything about a person. The pull requests that they opened stay, without an author. */
export async function erasePerson(database: Database, account: Account): Promise<void> {
  const person = await describeErased(database.sql, account);
  // Most decisions are cleared in batches beforehand, since all other work waits for the transaction below.
  const [newest] = await database.sql<{ id: number }>("select id from decisions order by id desc limit 1");
  const latest = newest?.id ?? 0;
  for (let after = 0; after < latest; after += DECISIONS_AT_ONCE) {
    await database.transaction((sql) => eraseFromDecisions(sql, person, after, after + DECISIONS_AT_ONCE));
  }
  await database.transaction(async (sql) => {
    // A backfill that had not yet seen the erasure would store the person again.
    await sql("lock table people in share row exclusive mode");
    await sql("insert into erased_people values ($1) on conflict do nothing", [account.id]);
    await sql("delete from people where id = $1", [account.id]);
    await eraseFromDecisions(sql, person, latest - DECISIONS_AT_ONCE, Number.MAX_SAFE_INTEGER);
    await eraseFromStates(sql, person);
    await dropJobsOf(sql, person);
    for (const table of ["failures", "failing_jobs"]) {
      await sql(`update ${table} set message = regexp_replace(message, $1, 'ghost', 'gi') where message ~* $1`, [
        person.pattern,
      ]);
    }
    await sql("update identity_version set version = version + 1");
  });
}

async function describeErased(sql: Sql, { id, login }: Account): Promise<Erased> {
  const [stored] = await sql<{ former: string[] }>("select former_logins as former from people where id = $1", [id]);
  const logins = [login.split("#")[0]!.toLowerCase(), ...(stored?.former ?? [])];
  const escaped = logins.map((each) => each.replace(/\W/g, "\\$&"));
  return { id, logins, pattern: `(?<![\\w-])(?:${escaped.join("|")})(?![\\w-])` };
}
