-- Stored values that follow from the rules. These steps run whenever a rule has changed.

-- name: find_sources
-- One row per support whose IEA source is not what the rule now gives.
create temp table new_sources as
select support_no, derived.iea_source
from store.supports stored
join _iea_sources('store.supports') derived using (support_no)
where stored.iea_source is distinct from derived.iea_source;

-- One row per release whose counts are out of date.
create temp table miscounted as
select line, line_no, release
from store.releases
join store.lines using (line)
left join (
    select line, release, sum(annotations) as counted
    from store.annotation_counts
    where dimension = 'evidence'
    group by all
) using (line, release)
where source = _annotations() and (exists (from new_sources) or rows_kept <> counted);

-- name: supports_where
support_no in (select support_no from new_sources)

-- name: supports
select s.* replace (n.iea_source as iea_source) from store.supports s join new_sources n using (support_no)

-- name: annotation_counts_where
(line, release) in (select (m.line, m.release) from miscounted m)

-- name: annotation_counts
with uses as materialized (
    select struct_pack(line, release) as part, support_no, taxon, count(*) as annotations
    from store.annotations
    join miscounted using (line_no)
    where _covers(valid_from, valid_to, release)
    group by all
)
select unnest(part), dimension, value, annotations from _annotation_counts('uses', 'uses')
