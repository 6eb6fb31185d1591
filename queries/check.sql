-- The audits of `check`. Each returns what it finds wrong.

-- name: accounting
-- One row per release whose counts do not add up, or differ from what is stored.
with intervals as (
    select _annotations() as source, line, valid_from, valid_to, count(*) as n
    from store.annotations left join store.lines using (line_no) group by all
    union all select 'go', '', valid_from, valid_to, count(*) from store.terms group by all
    union all select 'accessions', '', valid_from, valid_to, count(*) from store.secondary_accessions group by all
),
recorded as (select * replace (coalesce(line, '') as line) from store.releases),
stored as (
    select r.source, r.line, release, sum(n) as kept
    from recorded r
    left join intervals i on i.source = r.source and i.line = r.line and _covers(valid_from, valid_to, release)
    where r.source in (_annotations(), 'go', 'accessions')
    group by all
),
rejected as (
    select source, coalesce(release_line, '') as line, release, count(*) as listed from store.rejected_rows group by all
)
select concat_ws(' ', source, nullif(line, ''), release) || case
    when count(*) over (partition by source, line, release) > 1 then ' is recorded twice'
    when rows_read <> rows_kept + rows_duplicate + rows_filtered + rows_rejected
        then ': read is not kept + duplicate + filtered + rejected'
    when rows_rejected <> coalesce(listed, 0) then ': rejected_rows does not list every rejected row'
    when stored.source is not null and rows_kept <> coalesce(kept, 0)
        then ': ' || rows_kept || ' rows were kept, but ' || coalesce(kept, 0) || ' are stored'
    when (source, release) not in (select (f.source, f.release) from store.release_files f)
        then ' records no files'
end as fault
from recorded
left join stored using (source, line, release)
left join rejected using (source, line, release)
qualify fault is not null

-- name: intervals
-- One row per fault in a versioned table.
with dates as (select release from store.releases where source = $source and line is not distinct from $line),
ordered as (
    select
        valid_from, valid_to,
        lag(coalesce(valid_to, 'infinity')) over (partition by {identity} order by valid_from) as previous_end,
        lag(valid_to) over (partition by {columns} order by valid_from) as same_fact_end
    from store.{table}
    where {within}
),
counted as (
    select
        count(*) filter (valid_from is null or valid_to <= valid_from) as "are empty or run backwards",
        count(*) filter (valid_from not in (from dates) or (valid_to is not null and valid_to not in (from dates)))
            as "start or end on a day without a release",
        count(*) filter (previous_end > valid_from) as "overlap another",
        count(*) filter (same_fact_end = valid_from) as "continue another, and should be one with it"
    from ordered
)
select n || ' intervals ' || fault
from counted unpivot (n for fault in (columns(*)))
where n > 0

-- name: references
-- One row per kind of row that refers to something that is missing.
with counted(fault, n) as (
    select 'annotations have no evidence record', count(*)
    from store.annotations anti join store.supports using (support_no)
    union all
    select 'annotations have no protein', count(*)
    from store.annotations a
    anti join store.proteins p
        on p.line_no = a.line_no and p.protein_key = a.protein_key and _covers(p.valid_from, p.valid_to, a.valid_from)
    union all
    select 'annotations have no cited term', count(*)
    from store.annotations a
    anti join store.cited_terms t
        on t.line_no = a.line_no and t.term_no = a.term_no and _covers(t.valid_from, t.valid_to, a.valid_from)
    union all
    select 'annotations have no line', count(*) from store.annotations anti join store.lines using (line_no)
    union all
    select 'evidence records share a number', count(*) - count(distinct support_no) from store.supports
    union all
    select 'members have no group', count(*) from store.members anti join store.groups using (release, group_no)
    union all
    select 'members are missing from their group''s profile', count(*)
    from (from store.members where genome_no is not null)
    anti join store.presence using (release, group_no, genome_no)
    union all
    select 'accessions have no member', count(*)
    from store.member_accessions anti join store.members using (release, group_no, member_no)
    union all
    select 'presences have no group', count(*) from store.presence anti join store.groups using (release, group_no)
    union all
    select 'presences have no genome', count(*) from store.presence anti join store.genomes using (release, genome_no)
    union all
    select 'runs have no snapshot with their content', count(*)
    from store.runs anti join store.snapshots using (snapshot, content_hash)
    union all
    select 'runs have no model', count(*) from store.runs anti join store.run_arrays using (run)
    union all
    select 'runs lack term scores', count(*)
    from store.runs r where n_terms <> (select count(*) from store.term_scores s where s.run = r.run)
)
select n || ' ' || fault from counted where n > 0

-- name: strays
-- One row per date for which a per-release table has rows, but no release is recorded.
select 'has rows for ' || release || ', which is not a loaded release'
from (select distinct release from store.{table})
anti join (select release from store.releases where source = $source) using (release)
