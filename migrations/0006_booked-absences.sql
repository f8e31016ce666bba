-- Up Migration

-- A row is now one `away` or `back`, and a person can have many. The rows so far are each person's latest.
alter table absences
  -- The start of an absence that was booked ahead.
  add column since timestamptz,
  drop constraint absences_pkey,
  add primary key (installation_id, person_id, comment_id, said_at);

create index on absences (comment_id);
