-- One row per snapshot, in brief.
select snapshot, n_groups, n_genomes, n_terms, n_unlabelled, profile, simulated, content_hash
from snapshots
