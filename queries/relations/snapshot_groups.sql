-- One row per snapshot and group.
select
    snapshot, group_id, family,
    len(labels) as n_terms  -- Its terms in the snapshot; 0 if it is no training row
from store.snapshot_groups
