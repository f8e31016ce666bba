-- Up Migration

-- What an open pull request's last plan rested on, by which it is known when to plan again.
create table follow_ups (
  repository_id bigint not null,
  number integer not null,
  -- A place is left that nobody could fill.
  is_short boolean not null,
  -- The earliest time at which a reviewer's silence could call for something.
  recheck_at timestamptz,
  fingerprint text,
  is_skipped boolean not null default false,
  -- When it last stopped being skipped, from which silence counts afresh.
  resumed_at timestamptz,
  primary key (repository_id, number),
  foreign key (repository_id, number) references pull_requests on delete cascade
);

create table follow_up_people (
  repository_id bigint not null,
  number integer not null,
  person_id bigint not null references people on delete cascade,
  -- True for someone whose return would fill a place, and false for a pick whose leaving would open one.
  awaited boolean not null,
  primary key (repository_id, number, person_id),
  foreign key (repository_id, number) references follow_ups on delete cascade
);
create index follow_up_people_by_person on follow_up_people (person_id);

-- Where GitHub kept only one of several reviewers, as on private repositories of the Free plan.
create table one_reviewer_repositories (repository_id bigint primary key references repositories on delete cascade);

insert into follow_ups
select repository_id, number, false, min(made_at)
from decisions join picks on decision_id = id join open_reviews using (repository_id, number, person_id)
where mode = 'request' group by repository_id, number;

insert into follow_up_people
select distinct repository_id, number, person_id, false
from decisions join picks on decision_id = id join open_reviews using (repository_id, number, person_id)
where mode = 'request';

-- Until now, the people to replace were matched with the picks by their order.
update decisions set
  goal = (goal::jsonb || jsonb_build_object('reason', reason))::json,
  decision = (decision::jsonb || jsonb_build_object('replacements', (
    select coalesce(jsonb_agg(jsonb_build_object(
      'login', login, 'reason', reason, 'substitutes', jsonb_build_array(pick -> 'login')
    ) order by place), '[]')
    from jsonb_array_elements(goal::jsonb -> 'people') with ordinality people (login, place)
      join jsonb_array_elements(decision::jsonb -> 'picks') with ordinality picks (pick, place) using (place)
  )))::json
from (values (true, 'silent'), (false, 'reroll')) reasons (is_silence, reason)
where goal ->> 'kind' = 'replace' and is_silence = (occasion = 'silence');
