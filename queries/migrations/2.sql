-- From format 1 to 2: lines, and acts_upstream_of_or_within as a default.

-- name: find_upstream
-- One row per support that differs from another, or from a new one, only by acting upstream.
create temp table respelt as
select
    support_no as old_no, relation is not null as is_upstream,
    first(support_no order by relation nulls first) over same_but_relation as support_no
from store.supports
where relation is null or relation = _upstream()
window same_but_relation as (
    partition by negated, evidence, reference, with_from, assigned_by, interacting_taxon, extension, isoform
)
qualify bool_or(relation is not null) over same_but_relation;

-- One row per release, numbered, with the date of the next.
create temp table numbered as
select release, row_number() over by_date as n, lead(release) over by_date as following
from _annotation_releases()
window by_date as (order by release);

-- One row per annotation with such a support and release that holds it.
create temp table held as
select protein_key, term_no, respelt.support_no, taxon, is_upstream, n
from store.annotations stored
join respelt on old_no = stored.support_no
join numbered on _covers(valid_from, valid_to, release);

-- From one row per fact and release to one per fact and interval.
create temp macro _intervals(facts) as table
select unnest(fact), min(release) as valid_from, arg_max_null(following, n) as valid_to
from (select *, n - row_number() over (partition by fact order by n) as run from query_table(facts))
join numbered using (n)
group by fact, run
order by valid_to is null, fact;

-- name: published_relations
with facts as (
    select struct_pack(protein_key, term_no, support_no, taxon, relation := if(is_upstream, _upstream(), null)) as fact, n
    from held
    qualify bool_or(is_upstream) over (partition by protein_key, term_no, support_no, taxon, n)
)
select *, 0 as line_no from _intervals('facts')

-- name: annotations_where
support_no in (select old_no from respelt)

-- name: annotations
with facts as (select distinct struct_pack(protein_key, term_no, support_no, taxon) as fact, n from held)
select *, 0 as line_no from _intervals('facts')

-- name: annotation_dates_where
support_no in (select old_no from respelt)

-- name: annotation_dates
with latest as (
    select protein_key, term_no, respelt.support_no, taxon, max(date) as date, n
    from store.annotation_dates stored
    join respelt on old_no = stored.support_no
    join numbered on _covers(valid_from, valid_to, release)
    group by all
),
facts as (select struct_pack(protein_key, term_no, support_no, taxon, date) as fact, n from latest)
select *, 0 as line_no from _intervals('facts')

-- name: supports_where
relation = _upstream() and support_no in (select support_no from respelt)

-- name: supports
-- A support that gave way to its plain spelling stays unused, since the numbers have no gaps.
select * replace (null as relation) from store.supports
where relation = _upstream() and support_no in (select support_no from respelt)

-- name: releases
-- The one series of each source becomes a line. An annotation that a release spelt both with and
-- without acting upstream is now one and its duplicate.
with repeats as (
    select _annotations() as source, release, count(*) as n_repeats
    from (select n from held group by protein_key, term_no, support_no, taxon, n having count(*) > 1)
    join numbered using (n)
    group by release
)
select r.* replace (
    case source when _annotations() then 'main' when 'group-terms' then source end as line,
    rows_kept - coalesce(n_repeats, 0) as rows_kept,
    rows_duplicate + coalesce(n_repeats, 0) as rows_duplicate
)
from store.releases r
left join repeats using (source, release)

-- name: release_files
select f.* replace (r.line as line) from store.release_files f left join store.releases r using (source, release)

-- name: load_notices
select n.* replace (r.line as line) from store.load_notices n left join store.releases r using (source, release)

-- name: rejected_rows
select j.* replace (r.line as release_line) from store.rejected_rows j left join store.releases r using (source, release)

-- name: given_terms
select * replace ('group-terms' as line) from store.given_terms

-- name: annotation_counts
select * replace ('main' as line) from store.annotation_counts

-- name: scope
select * replace ('main' as line) from store.scope

-- name: lines
select 'main' as line, 0 as line_no, scope_taxon, scope_taxonomy
from store.warehouse
where exists (from _annotation_releases())
