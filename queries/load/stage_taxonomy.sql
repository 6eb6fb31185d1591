-- One row per taxon that has a scientific name.
create temp table scientific_names as
select taxon, min(name) as name from staged_names where class = 'scientific name' group by taxon
