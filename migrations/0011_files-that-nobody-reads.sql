-- The lines added and deleted in a file. Null until its pull request is next read.
alter table pull_files add column lines integer;

-- What the root .gitattributes marks as generated or vendored. It is kept apart from last_valid_config, since a
-- repository may have it without any config.
alter table repositories add column linguist_marks json;
