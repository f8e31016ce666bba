-- Up Migration

-- One row for each open pull request, from which its review state can be worked out again without asking GitHub.
create table review_states (
  repository_id bigint not null,
  number integer not null,
  -- The pull request as it was last read.
  pull json not null,
  -- What else the state depends on: the bot's decisions in brief, code owners, branch rules and observations.
  notes json not null default '{}',
  -- The ids of the people whom the row names, with the logins that it uses for them.
  accounts json not null,
  -- Null until it has first been worked out.
  state json,
  -- Raised by each write of `pull` or `notes`, so that a state worked out from older ones is not stored.
  revision integer not null default 0,
  -- Whether the state has next actions, also ones that found nobody.
  has_actions boolean not null default false,
  -- Set while it waits for its turn in a catch-up. The lowest goes first.
  catch_up_order double precision,
  primary key (repository_id, number),
  foreign key (repository_id, number) references pull_requests on delete cascade
);
create index review_states_with_actions on review_states (repository_id) where has_actions;
create index review_states_to_catch_up on review_states (catch_up_order) where catch_up_order is not null;

-- The hand-overs and catch-ups that each person was given, of which they get only a few a day.
create table extra_requests (
  decision_id bigint not null references decisions on delete cascade,
  person_id bigint not null references people on delete cascade,
  installation_id bigint not null,
  at timestamptz not null,
  primary key (decision_id, person_id)
);
create index extra_requests_by_time on extra_requests (installation_id, at);
create index extra_requests_by_person on extra_requests (person_id);

-- Set when a team's members or access change, and cleared by the next sweep.
alter table installations add column teams_changed boolean not null default false;

-- The app fills in a null at its first sweep. Pull requests that were long idle by then are not woken.
alter table repositories add column upgraded_at timestamptz default 'epoch';

-- The next catch-up reads every open pull request, which fills `review_states`.
update repositories
set upgraded_at = null, idle_open_read = false, sync_started_at = null, sync_cursor = null, sync_reached = null;

-- These only said when to look at a pull request again, which its review state now does.
drop table follow_up_people, follow_ups;
alter table pull_requests drop column held;
