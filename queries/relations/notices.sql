-- One row per thing to know about a release, over all time. Comparisons follow the releases now
-- loaded, whatever their order of loading.
with timeline as (
    select
        release, rows_kept,
        lag(release) over by_date as previous,
        lead(release) over by_date as following
    from store.releases
    where source = 'goa'
    window by_date as (order by release)
),
-- A taxon that NCBI merged into another is not lost.
counts as (
    select release, dimension, coalesce(successor::varchar, value) as value, sum(annotations) as annotations
    from store.annotation_counts
    left join _merged_taxa_at('9999-12-31') on if(dimension = 'taxon', value, null) = taxon::varchar
    group by all
),
-- Small classes come and go; a loss counts where the class had 10 rows and 1% of its release.
sizeable as (
    select c.release, dimension, value, annotations
    from counts c
    join timeline using (release)
    where dimension <> 'unknown_reference'
        and annotations >= 10
        and (dimension = 'evidence_class' or annotations >= 0.01 * rows_kept)
),
compared as (
    select
        t.release, t.previous, other.release as neighbour, other.dimension, other.value,
        other.annotations as theirs, coalesce(own.annotations, 0) as ours
    from timeline t
    join sizeable other on other.release = coalesce(t.previous, t.following)
    left join counts own
        on own.release = t.release and own.dimension = other.dimension and own.value = other.value
),
found as (
    select source, release, kind, message from store.load_notices
    union all
    select 'groups', release, 'unknown taxa', message from _unknown_taxa()
    union all
    select 'goa', release, 'loss', 'far fewer annotations than the release of ' || neighbour || ': '
        || string_agg(
            format('{} {}, {:,} against {:,}', replace(dimension, '_', ' '), value, ours, theirs), '; '
            order by dimension not like 'evidence%', dimension, theirs desc, value
        )
    from compared
    -- Growth is normal, so the first release is only flagged for a class that it lacks altogether.
    where if(previous is null, ours = 0 and dimension in ('evidence_class', 'evidence') and value in ('experimental', 'IEA'), 2 * ours <= theirs)
    group by release, neighbour
    having bool_or(dimension <> 'assigned_by')  -- Alone, that is only a change of name.
    union all
    select source, later.release, 'repeat', 'has the same content as the release of ' || min(earlier.release)
    from store.releases later
    join store.releases earlier using (source, fingerprint)
    where earlier.release < later.release
    group by source, later.release
    union all
    select 'goa', release, 'unknown reference', format(
        'IEA references that fit no known source: {} (all are in annotation_counts)',
        array_to_string(list(format('{} ({:,})', value, annotations) order by annotations desc, value)[:8], ', ')
    )
    from store.annotation_counts
    where dimension = 'unknown_reference'
    group by release
)
select
    source,
    release as date,  -- The release's date
    kind,  -- Such as loss, repeat, date or unknown reference
    message  -- The notice in words
from found
order by source, release, kind, message
