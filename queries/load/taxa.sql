-- One row per staged node, with its scientific name.
select taxon, parent, rank, name from (select distinct * from staged_nodes) left join scientific_names using (taxon)
