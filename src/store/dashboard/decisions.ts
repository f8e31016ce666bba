import type { Time } from "../../history/time.js";
import type { Login } from "../../history/types.js";
import type { DecisionMode } from "../../policy/decision-log.js";
import type { Sql } from "../database/database.js";
import type { PullKey, StoredDecision } from "../decisions.js";
import { OF_PULL } from "../of-pull.js";
import { REVIEWERS_OF_PULL } from "./fragments.js";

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

/** Newest first. */
export function listLatestDecisions(sql: Sql, repositoryId: number, limit: number): Promise<DecisionSummary[]> {
  return sql<DecisionSummary>(
    `select id, number, mode, made_at as "madeAt", (select title from pull_requests where ${OF_PULL}),
       array(select login from picks join people on people.id = person_id where decision_id = pull.id order by 1) as picked,
       ${REVIEWERS_OF_PULL} as reviewers
     from (
       select id, repository_id, number, mode, made_at from decisions
       where repository_id = $1 and completed order by repository_id desc, id desc limit $2
     ) pull order by id desc`,
    [repositoryId, limit],
  );
}

export interface DecisionDetail extends Pick<StoredDecision, keyof PullKey | "mode" | "goal" | "madeAt" | "decision"> {
  title: string;
  author: Login | null;
  reviewers: Login[];
}

/** A decision outside `repositoryIds` is not found. */
export async function findDecision(
  sql: Sql,
  id: number,
  repositoryIds: readonly number[],
): Promise<DecisionDetail | undefined> {
  const [detail] = await sql<DecisionDetail>(
    `select repository_id as "repositoryId", number, mode, goal, made_at as "madeAt", decision, title,
       (select login from people where people.id = author_id) as author, ${REVIEWERS_OF_PULL} as reviewers
     from decisions join pull_requests pull using (repository_id, number)
     where decisions.id = $1 and repository_id = any($2)`,
    [id, repositoryIds],
  );
  return detail;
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
