-- One row per snapshot and genome.
select
    snapshot, genome, taxon,
    name,  -- Scientific name
    first_released,
    annotations  -- Selected annotations of its members or, with group terms only, its labelled groups
from store.snapshot_genomes
