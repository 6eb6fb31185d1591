-- One row: the taxon scope and the taxonomy release that it pins, or nulls.
select scope_taxon, scope_taxonomy from store.warehouse
