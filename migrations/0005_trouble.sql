-- Up Migration

-- Every catch-up queues these jobs anew, which resets the queue's own count of attempts. A success deletes the row.
create table failing_jobs (
  job text not null,
  -- Null for a job that serves all installations, or all repositories of one. Neither need be stored yet.
  installation_id bigint,
  repository_id bigint,
  failures integer not null,
  since timestamptz not null,
  message text not null,
  unique nulls not distinct (job, installation_id, repository_id)
);

-- When GitHub will renew an hourly quota that is used up.
alter table installations add column exhausted_until timestamptz;
