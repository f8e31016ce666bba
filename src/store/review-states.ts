// Stores each open pull request's review state, with its inputs. The sweep and the dashboard read these rows in place
// of calling GitHub. This file also keeps `open_reviews` in step, which is where reviewers' load comes from.

import { GHOST } from "../history/people.js";
import type { Account, BranchRules, PullSnapshot } from "../history/snapshot.js";
import type { Login } from "../history/types.js";
import { REVIEW_LAPSES_AFTER } from "../policy/load.js";
import type { OwnerLines } from "../policy/requirements.js";
import type { Observations } from "../policy/review-state/activity.js";
import type { DecisionRecord } from "../policy/review-state/decision-log.js";
import type { ReviewState } from "../policy/review-state/types.js";
import type { Sql } from "./database/database.js";
import { toJson } from "./database/to-json.js";
import type { PullKey } from "./decisions.js";
import { PULL_KEY } from "./sql-fragments.js";
import { withStoredLogins } from "./stored-logins.js";

/** What a review state depends on besides the pull request, the config and the people. */
export interface StateNotes {
  observations?: Observations;
  /** The completed decisions, without the candidates that they passed over. Missing until they are first read. */
  decisions?: DecisionRecord[];
  /**
   * What is known only from reading this one pull request, as a sync does not. `diff` is the `diffOf` that it holds
   * for.
   */
  reading?: { diff: string; ownerLines?: OwnerLines; branchRules?: BranchRules; stackBase?: string };
  /**
   * Set if the last job left next actions undone. They are tried again once `StoredStates.signatureOf` gives another
   * signature, or one of the people in `waitsFor` is available.
   */
  attempt?: { signature: string; waitsFor: Login[] };
}

export interface StateRow extends PullKey {
  pull: PullSnapshot;
  notes: StateNotes;
  /** The ids of the people whom the row names, by which renames and erasures are followed. */
  accounts: Account[];
  /** Null until it is first worked out. */
  state: ReviewState | null;
  /** Rises whenever the inputs are written, so that a state worked out from older inputs is not saved. */
  revision: number;
  /** Whether the bot had next actions here when the state was worked out. */
  hasActions: boolean;
}

/** What the lists of waiting pull requests show. */
export interface OpenPull extends PullKey {
  title: string;
  author: Login;
  accounts: Account[];
  state: ReviewState;
}

/**
 * Stores the open ones of these pull requests, and deletes the rows of closed ones. The caller must refresh their
 * states.
 */
export async function saveOpenPulls(sql: Sql, repositoryId: number, pulls: readonly PullSnapshot[]): Promise<void> {
  const open = pulls.filter(({ closedAt }) => closedAt === undefined);
  const rows = await withStoredLogins(
    sql,
    open.map(({ accounts, ...pull }) => ({ number: pull.number, pull: { ...pull, accounts: [] }, accounts })),
  );
  const closed = pulls.filter((pull) => !open.includes(pull)).map(({ number }) => number);
  if (closed.length > 0) await deleteStateRows(sql, repositoryId, closed);
  if (open.length === 0) return;
  await sql(
    `insert into review_states as stored (repository_id, number, pull, accounts)
     select distinct on (number) $1::bigint, number, pull, accounts from json_populate_recordset(null::review_states, $2)
     on conflict (repository_id, number) do update set pull = excluded.pull, revision = stored.revision + 1,
       accounts = case when stored.notes::text = '{}' then excluded.accounts else (
         select coalesce(json_agg(distinct account), '[]')
         from jsonb_array_elements(stored.accounts::jsonb || excluded.accounts::jsonb) account
       ) end`,
    [repositoryId, toJson(rows)],
  );
}

/** Stops following these pull requests, so that they leave the waiting lists and count towards nobody's `limits`. */
export async function deleteStateRows(sql: Sql, repositoryId: number, numbers: readonly number[]): Promise<void> {
  await sql(
    `with forgotten as (delete from review_states where repository_id = $1 and number = any($2))
     delete from open_reviews where repository_id = $1 and number = any($2)`,
    [repositoryId, numbers],
  );
}

/** Replaces a row's pull request and notes. It does nothing if the pull request has closed meanwhile. */
export async function saveStateInputs(
  sql: Sql,
  inputs: Pick<StateRow, keyof PullKey | "pull" | "notes" | "accounts">,
): Promise<void> {
  const [row] = await withStoredLogins(sql, [{ ...inputs, pull: { ...inputs.pull, accounts: [] } }]);
  await sql(
    `update review_states set pull = $3, notes = $4, accounts = $5, revision = revision + 1
     where (repository_id, number) = ($1, $2)`,
    [inputs.repositoryId, inputs.number, toJson(row!.pull), toJson(row!.notes), toJson(row!.accounts)],
  );
}

/**
 * Which of a repository's rows to read: certain numbers, or one page. `withActions` keeps only rows with next actions.
 */
export type RowSelection = { numbers: readonly number[] } | { after: number; limit: number; withActions: boolean };

/** Returns the selected rows in order of number, with everyone under their present login. */
export async function listStateRows(sql: Sql, repositoryId: number, selection: RowSelection): Promise<StateRow[]> {
  const [condition, values] =
    "numbers" in selection
      ? ["number = any($2) order by number", [selection.numbers]]
      : [
          "number > $2 and (has_actions or not $4) order by number limit $3",
          [selection.after, selection.limit, selection.withActions],
        ];
  const rows = await sql<StateRow>(
    `select ${PULL_KEY}, pull, notes, accounts, state, revision, has_actions as "hasActions"
     from review_states where repository_id = $1 and ${condition}`,
    [repositoryId, ...values],
  );
  return withStoredLogins(sql, rows);
}

export async function findStateRow(sql: Sql, { repositoryId, number }: PullKey): Promise<StateRow | undefined> {
  return (await listStateRows(sql, repositoryId, { numbers: [number] }))[0];
}

/** Saves the rows' states and open reviews. It skips any row whose `revision` has changed since it was read. */
export async function saveStates(sql: Sql, repositoryId: number, rows: readonly StateRow[]): Promise<void> {
  if (rows.length === 0) return;
  const reviews = rows.flatMap(({ number, state, accounts }) => {
    const awaited = state!.reviewers.filter(({ isAwaited }) => isAwaited).map(({ login }) => login);
    const open_until = new Date(state!.activeAt + REVIEW_LAPSES_AFTER);
    const ids = new Set(accounts.filter(({ login }) => awaited.includes(login)).map(({ id }) => id));
    return Array.from(ids, (person_id) => ({ number, person_id, open_until }));
  });
  await sql(
    `with written as (
       update review_states stored
       set (pull, notes, accounts, state, has_actions) = (given.pull, given.notes, given.accounts, given.state, given.has_actions)
       from json_populate_recordset(null::review_states, $2) given
       where stored.repository_id = $1 and (stored.number, stored.revision) = (given.number, given.revision)
       returning stored.number
     ),
     awaited as (
       select * from json_populate_recordset(null::open_reviews, $3)
       where number in (table written) and person_id in (select id from people)
     ),
     ended as (
       delete from open_reviews where repository_id = $1 and number in (table written)
         and (number, person_id) not in (select number, person_id from awaited)
     )
     insert into open_reviews select $1, number, person_id, open_until from awaited
     on conflict (repository_id, number, person_id) do update set open_until = excluded.open_until`,
    [repositoryId, toJson(rows.map((row) => ({ ...row, has_actions: row.hasActions }))), JSON.stringify(reviews)],
  );
}

/** Returns the open pull requests, drafts aside. With `personId`, only those that name this person. */
export async function listOpenPulls(
  sql: Sql,
  repositoryIds: readonly number[],
  personId?: number,
): Promise<OpenPull[]> {
  const rows = await sql<OpenPull>(
    `select ${PULL_KEY}, title, coalesce((select login from people where id = author_id), '${GHOST}') as author, accounts, state
     from review_states join pull_requests using (repository_id, number)
     where repository_id = any($1) and not draft and state is not null
       and ($2::bigint is null or accounts::jsonb @> jsonb_build_array(jsonb_build_object('id', $2::bigint)))`,
    [repositoryIds, personId ?? null],
  );
  return withStoredLogins(sql, rows);
}
