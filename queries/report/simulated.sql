-- One row: whether any release or snapshot is simulated.
select exists (from releases where simulated) or exists (from snapshots where simulated)
