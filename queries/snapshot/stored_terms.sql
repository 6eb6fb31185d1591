-- One row per term of a stored snapshot.
select term, name, aspect, n_groups from store.snapshot_terms where snapshot = $name order by position
