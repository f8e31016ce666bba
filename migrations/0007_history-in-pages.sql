-- Up Migration

-- History is now read from the tables themselves.
drop view role_edges;
