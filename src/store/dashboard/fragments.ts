import { OF_PULL } from "../of-pull.js";

export const REVIEWS_OF_PULL: string = `events where ${OF_PULL} and kind = 'reviews' and not deleted`;

export const REVIEWERS_OF_PULL: string = `array(
  select (select login from people where id = person_id) from ${REVIEWS_OF_PULL} group by person_id order by 1
)`;

/**
 * Selects, as `id`, whom the `decisions` row called `round` is judged on. In shadow mode the team asks people itself,
 * and the bot picks around them, so it is judged on whom it would have chosen with every place open. Decisions from
 * before that was recorded give their picks and then their best candidates, up to `count` people.
 */
export function judgedPicks(count: string): string {
  return `
    select person_id as id from picks where decision_id = round.id and round.mode <> 'shadow'
    union all
    select chosen.id
    from json_to_record(case when round.mode = 'shadow' then round.decision end)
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

/** A time as it goes into JSON. */
export function milliseconds(time: string): string {
  return `(date_part('epoch', ${time}) * 1000)::bigint`;
}
