-- One row per taxon above some of $taxa, itself included, with their positions in that list.
with recursive tree as materialized (select taxon, parent, rank, name from taxa),
tips as (select unnest($taxa::integer[]) as taxon, unnest(range(len($taxa))) as position),
lineage(position, taxon) as (
    select position, coalesce(successor, taxon) from tips left join merged_taxa using (taxon)
    union
    select position, parent from lineage join tree using (taxon)
)
select taxon, rank, name, list(position order by position) as positions
from lineage
join tree using (taxon)
group by taxon, rank, name
order by count(*) desc, taxon
