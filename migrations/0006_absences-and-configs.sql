-- Up Migration

-- A row is now one `away` or `back`, and a person can have many. The rows so far are each person's latest.
alter table absences
  -- The start of an absence that was booked ahead.
  add column since timestamptz,
  drop constraint absences_pkey,
  add primary key (installation_id, person_id, comment_id, said_at);

create index on absences (comment_id);

-- Whether the config has drawn on a private `.github` repository. Old decisions quote it even after it is gone.
alter table repositories add column private_defaults boolean not null default false;

update repositories set private_defaults = true
where lower(name) <> '.github'
  and installation_id in (select installation_id from repositories where lower(name) = '.github' and private);

-- The logins that look like a bot's and whose activity the stored history holds, since the config names them.
alter table repositories add column named_people text[] not null default '{}';
