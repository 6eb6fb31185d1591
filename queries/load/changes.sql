-- One row per fact in which the staged state differs from the stored one on the release's day.
-- row_id is the stored row of a fact to remove, and null for a fact to add. No staged row repeats.
with staged as materialized ({staged}
),
standing as not materialized (
    select {columns}, rowid as row_id, valid_from, valid_to
    from store.{table}
    where _covers(valid_from, valid_to, getvariable('release')) and {within}
)
select stored.* from standing stored anti join staged added on {same_fact}
union all
select {columns}, null, null, null from staged added anti join standing stored on {same_fact}
