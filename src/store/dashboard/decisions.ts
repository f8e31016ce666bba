import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { DecisionMode } from "../../policy/plan/decision-log.js";
import type { Sql } from "../database/database.js";
import type { PullKey } from "../decisions.js";
import { OF_PULL } from "../of-pull.js";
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

/** Newest first, without reminders. `count` is the config's, `before` a decision's id, and `number` a pull request's. */
export function listLatestDecisions(
  sql: Sql,
  repositoryId: number,
  { count, limit, before, number }: { count: number; limit: number; before?: number; number?: number },
): Promise<DecisionSummary[]> {
  return sql<DecisionSummary>(
    `select round.id, pull.number, mode, made_at as "madeAt", title, ${REVIEWERS_OF_PULL} as reviewers,
       array(select login from (${judgedPicks("$5")}) judged join people using (id) order by 1) as picked
     from (
       select * from decisions
       where repository_id = $1 and completed and ($3::bigint is null or id < $3) and ($4::int is null or number = $4)
         and goal ->> 'kind' not in ('remind', 'escalate')
       order by repository_id desc, id desc limit $2
     ) round join pull_requests pull using (repository_id, number)
     order by round.id desc`,
    [repositoryId, limit, before, number, count],
  );
}

export type Role = "reviewed" | "wrote" | "commented";

export interface Neighbour {
  number: number;
  title: string;
  similarity: number;
  /** Inline comments count as comments, and commits as writing. */
  members: { login: Login; role: Role }[];
}

/** The stored similarity edges of a pull request, best first, with the role edges that each neighbour had by `at`. */
export function listNeighbours(sql: Sql, pull: PullKey, at: Time, limit: number): Promise<Neighbour[]> {
  return sql<Neighbour>(
    `select pull.number, title, similarity, (
       select coalesce(json_agg(json_build_object('login', login, 'role', role) order by login, role), '[]') from (
         select author_id as person_id, 'wrote' as role
         union
         select person_id, case kind when 'reviews' then 'reviewed' when 'commits' then 'wrote' else 'commented' end
         from events where ${OF_PULL} and not deleted and at <= $3
       ) members join people on people.id = person_id
     ) as members
     from similarity_edges edges, unnest(neighbours, similarities) as link (neighbour, similarity), pull_requests pull
     where (edges.repository_id, edges.number) = ($1, $2) and (pull.repository_id, pull.number) = ($1, neighbour)
     order by similarity desc, pull.number desc limit $4`,
    [pull.repositoryId, pull.number, new Date(at), limit],
  );
}
