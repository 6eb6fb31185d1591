-- One row per taxon in use that lies in the chosen clade, with its ancestor at the chosen rank.
-- One taxonomy serves every release, so that a renamed clade stays one series.
create temp table taxon_places as
with recursive tree as materialized (from _taxa_at(getvariable('taxonomy_day'))),
used as (
    select value::integer as taxon from store.annotation_counts where dimension = 'taxon'
    union select taxon from store.genomes
    union select 0
),
lineages(taxon, ancestor) as (
    select taxon, coalesce(successor, taxon)
    from used left join _merged_taxa_at(getvariable('taxonomy_day')) using (taxon)
    union
    select lineages.taxon, parent from tree join lineages on tree.taxon = ancestor
)
select
    lineages.taxon,
    if(
        getvariable('split') = 'clade',
        coalesce(min(name) filter (rank in getvariable('ranks')::varchar[]), '(unplaced)'),
        ''
    ) as place
from lineages
left join tree on tree.taxon = ancestor
group by lineages.taxon
having getvariable('clade') is null or bool_or(ancestor = getvariable('clade'))
