-- One row per genome of a stored snapshot.
select genome, taxon, name, first_released, tree_tip, annotations
from store.snapshot_genomes where snapshot = $name order by position
