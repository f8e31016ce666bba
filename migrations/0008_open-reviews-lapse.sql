-- Up Migration

-- When the review stops counting as open if nothing more happens; in the past for a draft.
alter table open_reviews add column open_until timestamptz;

update open_reviews set open_until = case when draft then 'epoch' else interval '336 hours' + greatest(
  created_at,
  (select max(at) from events where (repository_id, number) = (pull.repository_id, pull.number) and not deleted),
  (select max(greatest(at, removed_at)) from review_requests where (repository_id, number) = (pull.repository_id, pull.number))
) end
from pull_requests pull
where (pull.repository_id, pull.number) = (open_reviews.repository_id, open_reviews.number);
alter table open_reviews alter open_until set not null;

create index review_requests_by_time on review_requests (repository_id, at) include (number, reviewer_id);

-- Being passed over for load was the only reason that a decision held. Inside a string, the quotes would be escaped.
update decisions
set decision = regexp_replace(
  decision::text, '"passedOverForLoad": ?true', '\&,"reason":{"picked":false,"factor":"load"}', 'g'
)::json
where decision::text ~ '"passedOverForLoad": ?true' and decision::text !~ '"reason": ?\{';
