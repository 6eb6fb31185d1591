-- One row per snapshot and group.
select
    snapshot, group_id, family,
    len(labels) as n_terms,  -- Its terms in the snapshot; 0 if it is no training row
    name as group_name  -- The group's name
from store.snapshot_groups
