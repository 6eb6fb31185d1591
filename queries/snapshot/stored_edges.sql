-- One row per edge of a stored snapshot's ontology.
select term, parent from store.snapshot_edges where snapshot = $name order by term, parent
