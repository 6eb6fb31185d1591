-- One row: distinct rows to keep, names to leave out, and a taxon whose rows disagree, if any.
with nodes as (
    select taxon, min(parent) <> max(parent) or min(rank) <> max(rank) as disagrees
    from staged_nodes
    group by taxon
)
select
    (select count(*) from nodes)
        + (select count(*) from scientific_names)
        + (select count(distinct (taxon, successor)) from staged_merged),
    (select count(*) from staged_names where class <> 'scientific name'),
    (select min(taxon) from nodes where disagrees)
