-- One row: a stored snapshot's provenance.
select content_hash, spec, releases, profile, simulated from store.snapshots where snapshot = $name
