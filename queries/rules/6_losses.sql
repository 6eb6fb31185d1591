-- What a release of annotations lost against the one before it in its line, and why.

-- One row per release of annotations, with its neighbours in its line.
create or replace macro _release_steps() as table
select
    line, line_no, release, rows_kept, simulated,
    lag(release) over by_date as previous,
    lead(release) over by_date as following
from store.releases
join store.lines using (line)
where source = _annotations() and _is_chosen(line)
window by_date as (partition by line order by release);

-- One row per release and kind of annotation of which it has at most half as many as its neighbour.
create or replace macro _halved() as table
with counts as (
    -- A taxon that NCBI merged into another is not lost.
    select line, release, dimension, coalesce(successor::varchar, value) as value, sum(annotations) as annotations
    from store.annotation_counts
    left join _merged_taxa_at('9999-12-31') on if(dimension = 'taxon', value, null) = taxon::varchar
    where dimension in ('evidence_class', 'evidence', 'iea_source', 'taxon')
    group by all
    union all
    select line, release, 'all', '', sum(annotations) from store.annotation_counts
    where dimension = 'evidence_class'
    group by line, release
),
compared as (
    select
        step.line, step.release, previous, coalesce(previous, following) as neighbour, dimension, value,
        coalesce(sum(annotations) filter (counts.release = step.release), 0) as ours,
        coalesce(sum(annotations) filter (counts.release = neighbour), 0) as theirs
    from _release_steps() step
    join counts on counts.line = step.line and counts.release in (step.release, coalesce(previous, following))
    group by step.line, step.release, previous, following, dimension, value
)
select line, release, previous, neighbour, dimension, value, ours::bigint as ours, theirs::bigint as theirs
from compared
window whole as (partition by line, release)
-- Small kinds come and go. Growth is normal, so a first release can only lack a class altogether.
qualify theirs >= 10
    and (dimension = 'evidence_class' or theirs >= 0.01 * max(theirs) over whole)
    and if(previous is null, ours = 0 and value in ('experimental', 'electronic'), 2 * ours <= theirs)
    -- Publishers change an organism's id, as from the species to a strain.
    and (dimension <> 'taxon' or 2 * max(if(dimension = 'taxon' and theirs = 0, ours, 0)) over whole < theirs);

-- One row per release and known break in its publisher's practice that shows in it. Annotation files
-- follow UniProt with a delay of up to some months.
create or replace macro _publisher_breaks() as table
with purges(day, removed) as (values
    (date '2015-04-01', 'redundant bacterial proteomes in April 2015'),
    (date '2025-10-01', 'entries of unclassified organisms in October 2025'),
    (date '2026-06-01', 'entries outside reference proteomes in June 2026')
),
halved as materialized (from _halved()),
-- A file without IEA rows loses proteins too, and that is no purge.
real_steps as (
    from _release_steps()
    anti join (from halved where value = 'electronic' and ours = 0) using (line, release)
    where simulated is not true
),
spanning as (
    select line, line_no, previous, release, string_agg(removed, ', and ' order by day) as removed
    from real_steps join purges on release >= day and previous < day + 120
    group by line, line_no, previous, release
),
held as (
    select line, previous, release, removed, protein_key, bool_or(_covers(valid_from, valid_to, release)) as stays
    from store.proteins
    join spanning using (line_no)
    where protein_key > 0 and (_covers(valid_from, valid_to, previous) or valid_from = release)
    group by line, previous, release, removed, protein_key
    having min(valid_from) <= previous
)
select line, previous, release, null as iea_source, format(
    'lacks {:,} of {:,} proteins: UniProt removed {}, which is no loss of knowledge',
    count(*) filter (not stays), count(*), removed
) as message
from held
group by line, previous, release, removed
having count(*) filter (not stays) >= 0.05 * count(*)
union all
select line, previous, release, value, format(
    'has {:,} IEA rows from keywords, after {:,}: UniProt ended that mapping in March 2026, which is no loss of knowledge',
    ours, theirs
)
from halved
semi join real_steps using (line, release)
where dimension = 'iea_source' and value = 'keyword' and release >= '2026-03-01' and previous < '2027-01-01';
