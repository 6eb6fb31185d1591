-- One row per fact in which the staged state differs from the stored one on the release's day.
-- row_id is the stored row of a fact to remove, and null for a fact to add.
select {columns}, max(row_id) as row_id, max(valid_from) as valid_from, max(valid_to) as valid_to
from (
    select {columns}, null::bigint as row_id, null::date as valid_from, null::date as valid_to
    from ({staged}
    )
    union all
    select {columns}, rowid, valid_from, valid_to
    from store.{table}
    where _covers(valid_from, valid_to, getvariable('release')) and {within}
)
group by {columns}
having count(row_id) in (0, count(*))
