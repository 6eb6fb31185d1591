-- One row per taxon in a range of proteins.
insert into taxon_uses select taxon, count(*) from staged_taxa group by taxon
