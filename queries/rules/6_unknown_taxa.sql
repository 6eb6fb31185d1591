-- One row per groups release whose genomes have taxa that the taxonomy of its day lacks.
create or replace macro _unknown_taxa() as table
with dated as (
    select release, taxon, _nearest_release('taxonomy', genome.release) as taxonomy
    from (select distinct release, taxon from store.genomes where taxon is not null) genome
),
known as (
    select taxon, valid_from, valid_to from store.taxa semi join dated using (taxon)
    union all
    select taxon, valid_from, valid_to from store.merged_taxa semi join dated using (taxon)
)
select release, format(
    'the taxonomy of {} lacks these taxa, so their genomes are in no clade: {}{}',
    taxonomy::varchar,
    array_to_string(list(dated.taxon order by dated.taxon)[:50], ', '),
    if(count(*) > 50, format(' and {:,} more', count(*) - 50), '')
) as message
from dated
anti join known on known.taxon = dated.taxon and _covers(valid_from, valid_to, taxonomy)
where taxonomy is not null
group by release, taxonomy;
