-- One row per thing to know about a release, over all time. Comparisons follow the releases now
-- loaded, whatever their order of loading.
with timeline as (
    select
        line, release, rows_kept,
        lag(release) over by_date as previous,
        lead(release) over by_date as following
    from store.releases
    where source = _annotations()
    window by_date as (partition by line order by release)
),
-- A taxon that NCBI merged into another is not lost.
counts as (
    select line, release, dimension, coalesce(successor::varchar, value) as value, sum(annotations) as annotations
    from store.annotation_counts
    left join _merged_taxa_at('9999-12-31') on if(dimension = 'taxon', value, null) = taxon::varchar
    group by all
),
-- Small classes come and go; a loss counts where the class had 10 rows and 1% of its release.
sizeable as (
    select line, release, dimension, value, annotations
    from counts c
    join timeline using (line, release)
    where dimension <> 'unknown_reference'
        and annotations >= 10
        and (dimension = 'evidence_class' or annotations >= 0.01 * rows_kept)
),
compared as (
    select
        t.line, t.release, t.previous, other.release as neighbour, other.dimension, other.value,
        other.annotations as theirs, coalesce(own.annotations, 0) as ours
    from timeline t
    join sizeable other on other.line = t.line and other.release = coalesce(t.previous, t.following)
    left join counts own
        on own.line = t.line and own.release = t.release and own.dimension = other.dimension and own.value = other.value
),
found as (
    select source, line, release, kind, message from store.load_notices
    union all
    select 'groups', null, release, 'unknown taxa', message from _unknown_taxa()
    union all
    select _annotations(), line, release, 'loss', 'far fewer annotations than the release of ' || neighbour || ': '
        || string_agg(
            format('{} {}, {:,} against {:,}', replace(dimension, '_', ' '), value, ours, theirs), '; '
            order by dimension not like 'evidence%', dimension, theirs desc, value
        )
    from compared
    -- Growth is normal, so the first release is only flagged for a class that it lacks altogether.
    where if(previous is null, ours = 0 and dimension in ('evidence_class', 'evidence') and value in ('experimental', 'IEA'), 2 * ours <= theirs)
    group by line, release, neighbour
    having bool_or(dimension <> 'assigned_by')  -- Alone, that is only a change of name.
    union all
    select source, later.line, later.release, 'repeat', 'has the same content as the release of ' || min(earlier.release)
    from store.releases later
    join store.releases earlier using (source, fingerprint)
    where earlier.release < later.release and earlier.line is not distinct from later.line
    group by source, later.line, later.release
    union all
    select _annotations(), line, release, 'unknown reference', format(
        'IEA references that fit no known source: {} (all are in annotation_counts)',
        array_to_string(list(format('{} ({:,})', value, annotations) order by annotations desc, value)[:8], ', ')
    )
    from store.annotation_counts
    where dimension = 'unknown_reference'
    group by line, release
)
select
    source,
    release as date,  -- The release's date
    kind,  -- Such as loss, repeat, date or unknown reference
    message,  -- The notice in words
    line
from found
where _is_chosen(line)
order by source, line, release, kind, message
