-- One row per thing to know about a release, over all time. Comparisons follow the releases now
-- loaded, whatever their order of loading.
with breaks as materialized (from _publisher_breaks()),
halved as materialized (from _halved()),
-- A loss that a wider one explains is left out.
losses as (
    select line, release, neighbour, theirs, dimension, format(
        '{} {}, against {:,}', if(ours = 0, 'no', format('{:,}', ours)),
        case dimension
            when 'all' then 'rows in all'
            when 'taxon' then 'rows of taxon ' || value
            when 'iea_source' then 'IEA rows from ' || value
            else replace(value, 'electronic', 'IEA') || ' rows'
        end,
        theirs
    ) as loss
    from halved own
    where not exists (
        from halved wider
        where wider.line = own.line and wider.release = own.release and case own.dimension
            when 'evidence' then wider.value = _evidence_class(own.value)
            when 'iea_source' then wider.value = 'electronic'
            when 'taxon' then wider.dimension = 'all'
        end
    ) and (line, release, value) not in (select (line, release, iea_source) from breaks where iea_source is not null)
),
found as (
    select source, line, release, kind, message from store.load_notices
    union all
    select 'groups', null, release, 'unknown taxa', message from _unknown_taxa()
    union all
    select _annotations(), line, release, 'loss', format(
        'has {} in the release of {}{}',
        array_to_string(list(loss order by dimension <> 'evidence_class', theirs desc, loss)[:3], '; '),
        neighbour::varchar,
        if(count(*) > 3, '; annotation_counts shows further losses', '')
    )
    from losses
    group by line, release, neighbour
    union all
    select _annotations(), line, release, 'publisher break', message from breaks
    union all
    select source, later.line, later.release, 'repeat', 'has the same content as the release of ' || min(earlier.release)
    from store.releases later
    join store.releases earlier using (source, fingerprint)
    where earlier.release < later.release and earlier.line is not distinct from later.line
    group by source, later.line, later.release
    union all
    select _annotations(), line, release, 'unknown reference', format(
        '{:,} IEA rows cite no known source, such as {}',
        sum(annotations)::bigint, array_to_string(list(value order by annotations desc, value)[:3], ', ')
    )
    from store.annotation_counts
    where dimension = 'unknown_reference'
    group by line, release
)
select
    source,
    release as date,  -- The release's date
    kind,  -- Such as loss, publisher break, repeat, date or unknown reference
    message,  -- The notice in words
    line
from found
where _is_chosen(line)
order by source, line, release, kind, message
