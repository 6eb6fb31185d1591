-- One row per taxon. For all the taxa below one, use the table macro clade(taxon).
select
    taxon,
    parent,  -- The parent's taxon id; the root is its own parent
    rank,  -- Such as species or phylum
    name  -- Scientific name
from _taxa_at(as_of)
