-- One row per group of a stored snapshot.
select group_id, family, profile, labels from store.snapshot_groups where snapshot = $name order by position
