-- One row per taxon id that was merged into another.
select
    taxon,
    successor  -- The id that replaced it
from _merged_taxa_at(as_of)
