-- One row per genome that the taxonomy cannot place in or out of a clade.
select genome || coalesce(' (taxon ' || taxon || ')', ' (no taxon)')
from genomes
anti join (select taxon from taxa union all select taxon from merged_taxa) using (taxon)
order by genome
