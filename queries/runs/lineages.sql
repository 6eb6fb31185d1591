-- One row per named clade and genome of a snapshot that it holds.
with recursive tree as materialized (from taxa),
lineage(position, taxon) as (
    select position, coalesce(successor, taxon)
    from store.snapshot_genomes
    left join merged_taxa using (taxon)
    where snapshot = $snapshot
    union
    select position, parent from lineage join tree using (taxon)
)
select coalesce(name, taxon::varchar) || ' (' || rank || ')' as clade, list(position order by position)
from lineage
join tree using (taxon)
where rank in ('superkingdom', 'domain', 'phylum', 'class', 'order', 'family')
group by taxon, name, rank
having count(*) > 1
order by clade
