-- Up Migration

-- The events of a pull request's timeline that its page tells. One that was stored earlier has none until it is read again.
create table timeline_events (
  repository_id bigint not null,
  number integer not null,
  -- GitHub's times are whole seconds, so they do not give the order.
  position integer not null,
  kind text not null,
  by_id bigint references people on delete set null,
  at timestamptz not null,
  -- For a dismissal: the review's `source_id` in `events`, and its state until then.
  review_id text,
  previous_state text,
  primary key (repository_id, number, position),
  foreign key (repository_id, number) references pull_requests on delete cascade
);

alter table review_requests add column removed_by_id bigint references people on delete set null;
