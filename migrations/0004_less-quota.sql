-- Up Migration

-- What the last read of the pull request's files was of. While it stays the same, they need not be read again.
alter table pull_requests add column diff_id text;

-- Whether a pass has read the open pull requests that are older than the backfill's span.
alter table repositories add column idle_open_read boolean not null default false;

-- The directory_version at which each part of an organisation last changed, so that a replica reads only that again.
create table directory_changes (
  installation_id bigint not null references installations on delete cascade,
  part text not null,
  version bigint not null,
  primary key (installation_id, part)
);
