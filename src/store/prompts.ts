// A coding agent requests whoever prompted it. That is no review, so every count of requests leaves it out.
import { WELL_KNOWN_AGENT_LOGINS } from "../policy/authors.js";
import { OF_PULL } from "./sql-fragments.js";

/**
 * Returns a query for the `repository_id`, `number` and `person_id` of each prompter, which is `requestedPrompter` in
 * SQL. `repositories` is a condition on a repository's `id`, and `since` is the time from which requests are read.
 * Most configs list no agents, and those are not parsed.
 */
export function promptersIn(repositories: string, since: string): string {
  return `
    with names as (
      select id as repository_id, regexp_replace(agent, '\\[bot\\]$', '') as name
      from repositories, json_array_elements_text(last_valid_config -> 'agents') agent
      where ${repositories} and strpos(last_valid_config::text, '"agents":["') > 0
    ),
    agents as (
      select repository_id, people.id from names join people on lower(login) in (name, name || '[bot]')
      union
      select null, id from people where lower(login) = any('{${WELL_KNOWN_AGENT_LOGINS.join()}}')
    )
    select distinct on (repository_id, number) repository_id, number, reviewer_id as person_id
    from review_requests pull
    where by_id = any(array(select id from agents)) and at >= ${since}
      and repository_id in (select id from repositories where ${repositories})
      and by_id = (
        select author_id from pull_requests where ${OF_PULL}
          and author_id in (select id from agents where agents.repository_id is null or agents.repository_id = pull.repository_id)
      )
    order by repository_id, number, at`;
}

/** A condition on the `review_requests` row that a query calls `request`, where `prompters` holds `promptersIn`. */
export const IS_NO_PROMPT: string = `not exists (
  select from prompters where repository_id = request.repository_id and number = request.number and person_id = reviewer_id
)`;
