-- One row per genome of the groups release.
select
    genome,  -- OMA's code, or the name in your table
    taxon,
    name,  -- Scientific name
    coalesce(first_released, first_held) as first_released,  -- From your table, else the first groups release that holds it
    tree_tip  -- Its tip in a species tree, from your table
from _genomes_at(as_of)
join (select genome, min(release) as first_held from store.genomes group by genome) using (genome)
