-- One row per taxon with this id, former id or scientific name.
select taxon, name, rank
from taxa
where lower(name) = lower($text)
    or taxon = coalesce((select successor from merged_taxa where taxon = $id), $id)
union
-- Ids outlive names: Proteobacteria is still found in a taxonomy that calls it Pseudomonadota.
select taxon, name, rank
from taxa
semi join (select taxon from store.taxa where lower(name) = lower($text)) using (taxon)
where not exists (from taxa where lower(name) = lower($text))
order by taxon
