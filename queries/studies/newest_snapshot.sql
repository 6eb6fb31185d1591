-- At most one row: the snapshot that was created last.
select snapshot from store.snapshots order by created_at desc, snapshot limit 1
