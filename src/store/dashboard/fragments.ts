import { OF_PULL } from "../sql-fragments.js";

export const REVIEWS_OF_PULL: string = `events where ${OF_PULL} and kind = 'reviews' and not deleted`;

export const REVIEWERS_OF_PULL: string = `array(
  select (select login from people where id = person_id) from ${REVIEWS_OF_PULL} group by person_id order by 1
)`;

/**
 * Returns SQL that selects, as `id`, the picks by which to judge the `decisions` row that the query calls `made`.
 *
 * In shadow mode people request reviewers themselves, and the bot picks around them. So it is judged on whom it would
 * have picked had nobody been requested (`unconstrainedPicks`). Older decisions lack that field, and give their picks
 * and then their best candidates, up to `count` people.
 */
export function judgedPicks(count: string): string {
  return `
    select person_id as id from picks where decision_id = made.id and made.mode <> 'shadow'
    union all
    select chosen.id
    from json_to_record(case when made.mode = 'shadow' then made.decision end)
      as stored ("unconstrainedPicks" json, picks jsonb, candidates json),
    lateral (
      select id from json_to_recordset("unconstrainedPicks") as pick (id bigint)
      union all (
        select id
        from rows from (json_to_recordset(candidates) as (id bigint, exclusion text)) with ordinality
        where "unconstrainedPicks" is null
          and (exclusion is null or exclusion in ('already-requested', 'already-reviewed'))
        order by not stored.picks @> jsonb_build_array(jsonb_build_object('id', id)), ordinality
        limit greatest(${count}::int, jsonb_array_length(stored.picks))
      )
    ) chosen`;
}
