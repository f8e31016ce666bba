-- Up Migration

-- A decision now records the similar pull requests that its ranker used. Earlier ones take their pull request's links.
-- The text is joined, since jsonb refuses some strings that json holds.
update decisions set decision = ('{"similarPulls":' || (
    select json_agg(json_build_object('number', neighbour, 'similarity', similarity))
    from unnest(neighbours, similarities) as link (neighbour, similarity)
  )::text || ',' || substr(decision::text, 2))::json
from similarity_edges edges
where (edges.repository_id, edges.number) = (decisions.repository_id, decisions.number) and neighbours <> '{}';

drop table similarity_edges;
alter table pull_requests drop column linked;

-- Nothing runs the job that filled the table any more. A new database has no queue yet.
delete from failing_jobs where job = 'link';
do $$ begin
  if to_regclass('graphile_worker._private_jobs') is not null then
    delete from graphile_worker._private_jobs
    where id in (select id from graphile_worker.jobs where task_identifier = 'link');
  end if;
end $$;
