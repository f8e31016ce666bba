-- Up Migration

-- Requests to a team as a whole. A pull request that was stored earlier has none until it is read again.
create table team_requests (
  repository_id bigint not null,
  number integer not null,
  -- Lower case.
  slug text not null,
  at timestamptz not null,
  removed_at timestamptz,
  foreign key (repository_id, number) references pull_requests on delete cascade
);
create index team_requests_by_pull on team_requests (repository_id, number);
create index team_requests_by_time on team_requests (repository_id, at);

-- A statement from the dashboard or the API has no comment, and has a negative `comment_id` of its own instead.
-- One that cancels an absence names the `comment_id` of the statement that booked it.
alter table absences add column cancels bigint;
