-- One row per fact in which the staged state differs from the stored one on the release's day.
-- row_id is the stored row of a fact to remove, and null for a fact to add. No staged row repeats.
select {columns_of_either}, row_id, valid_from, valid_to
from (select *, true as is_staged from ({staged}
)) added
full join (
    select {columns}, rowid as row_id, valid_from, valid_to
    from store.{table}
    where _covers(valid_from, valid_to, getvariable('release')) and {within}
) stored on {same_fact}
where row_id is null or is_staged is null
