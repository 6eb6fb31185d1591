-- One row per snapshot, group and term.
select
    snapshot, group_id,
    term  -- GO id
from (select snapshot, group_id, unnest(labels) as position from store.snapshot_groups)
join store.snapshot_terms using (snapshot, position)
