-- Answers that took long to compute. The key covers all that an answer depends on, so a row is
-- either right or never asked for again, and any row may be deleted.
create table if not exists store.answers (
    key varchar,
    definitions varchar,  -- digest of the SQL that computed it
    loads timestamp[],  -- when the releases behind it were loaded
    answer blob  -- a table in Arrow's stream format
);
