-- Pin the scope to the latest taxonomy, by copying its verdict on every taxon that it knows.
insert into store.scope
select taxon, taxon in (from clade(getvariable('taxon')))
from (select taxon from taxa union select taxon from merged_taxa)
order by taxon;

update store.warehouse
set scope_taxon = getvariable('taxon'), scope_taxonomy = _taxonomy_release(_pinned_day());
