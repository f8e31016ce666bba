// This folder has the queries that only the dashboard and the API use. Callers check what the viewer may see.

import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { DecisionMode } from "../../policy/review-state/decision-log.js";
import type { SimilarPull } from "../../ranking/ranker.js";
import type { Sql } from "../database/database.js";
import { OF_PULL } from "../sql-fragments.js";
import { judgedPicks, REVIEWERS_OF_PULL } from "./fragments.js";

export interface DecisionSummary {
  id: number;
  number: number;
  title: string;
  mode: DecisionMode;
  madeAt: Time;
  picked: Login[];
  /** Who has reviewed the pull request so far. */
  reviewers: Login[];
}

/**
 * Returns the latest decisions that picked people, newest first. `count` is the config's. `before` keeps those older
 * than that decision's id, and `number` those of one pull request.
 */
export function listLatestDecisions(
  sql: Sql,
  repositoryId: number,
  { count, limit, before, number }: { count: number; limit: number; before?: number; number?: number },
): Promise<DecisionSummary[]> {
  return sql<DecisionSummary>(
    `select made.id, pull.number, mode, made_at as "madeAt", title, ${REVIEWERS_OF_PULL} as reviewers,
       array(select login from (${judgedPicks("$5")}) judged join people using (id) order by 1) as picked
     from (
       select * from decisions
       where repository_id = $1 and completed and ($3::bigint is null or id < $3) and ($4::int is null or number = $4)
         and goal ->> 'kind' in ('fill', 'command', 'refill', 'replace')
       order by repository_id desc, id desc limit $2
     ) made join pull_requests pull using (repository_id, number)
     order by made.id desc`,
    [repositoryId, limit, before, number, count],
  );
}

export type LinkRole = "reviewed" | "wrote" | "commented";

export interface LinkedPull extends SimilarPull {
  title: string;
  /** Inline comments count as comments, and commits as writing. */
  members: { login: Login; role: LinkRole }[];
}

/** Returns the most similar of these pull requests first, each with the people who had worked on it by `at`. */
export function listNeighbours(
  sql: Sql,
  repositoryId: number,
  similarPulls: readonly SimilarPull[],
  at: Time,
  limit: number,
): Promise<LinkedPull[]> {
  return sql<LinkedPull>(
    `select pull.number, title, similarity, (
       select coalesce(json_agg(json_build_object('login', login, 'role', role) order by login, role), '[]') from (
         select author_id as person_id, 'wrote' as role
         union
         select person_id, case kind when 'reviews' then 'reviewed' when 'commits' then 'wrote' else 'commented' end
         from events where ${OF_PULL} and not deleted and at <= $3
       ) members join people on people.id = person_id
     ) as members
     from json_to_recordset($2) as link (number integer, similarity float) join pull_requests pull using (number)
     where pull.repository_id = $1
     order by similarity desc, pull.number desc limit $4`,
    [repositoryId, JSON.stringify(similarPulls), new Date(at), limit],
  );
}
