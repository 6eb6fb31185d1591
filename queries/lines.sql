-- Lines, and their taxon scopes.

-- name: number
-- One row: the number of a line of annotations. A new line gets the lowest that is free.
insert into store.lines (line, line_no)
select $line, min(n) from range(1000) free(n) anti join store.lines on n = line_no
having not exists (from store.lines where line = $line);

select line_no from store.lines where line = $line

-- name: drop_empty
-- A line, and its scope, go with its last release.
delete from store.lines where line not in (select line from _annotation_releases());
delete from store.scope where line not in (select line from store.lines);

-- name: releases
-- One row per release of a source, in one line or in all.
select line, release from store.releases
where source = $source and ($line::varchar is null or lower(line) = lower($line))
order by line, release

-- name: neighbours
-- One row per line of this source and origin: its last release up to a day, or else its first.
select
    line,
    coalesce(max(release) filter (release <= $release), min(release)),
    any_value(scope_taxon) filter ($source = _annotations())
from store.releases
left join store.lines using (line)
where source = $source and origin is not distinct from $origin
group by line
order by line

-- name: taxa
-- One row per taxon of an annotation release, with its annotations.
select value::integer, annotations from store.annotation_counts
where line = $line and release = $release and dimension = 'taxon'

-- name: merged_taxa
-- One row per taxon of a list that NCBI merged into another.
select taxon, successor from _merged_taxa_at('9999-12-31') where taxon in (select unnest($taxa::integer[]))

-- name: shared_proteins
-- One row: the share of the sampled proteins that a release has, and how many proteins it has.
-- A publisher may respell its database. A bare number, though, says nothing without one.
with theirs as not materialized (
    select protein from store.proteins
    where line_no = (select line_no from store.lines where line = $line)
        and _covers(valid_from, valid_to, $release)
),
ids as not materialized (
    select is_ours, if($any_database and regexp_matches(protein, '[A-Za-z][^:]*$'), upper(split_part(protein, ':', -1)), protein) as id
    from (select true as is_ours, protein from sampled_proteins union all select false, protein from theirs)
)
select
    (select count(distinct id) from (from ids where not is_ours) semi join (from ids where is_ours) using (id))
        / greatest((select count(*) from sampled_proteins), 1),
    (select count(*) from theirs)

-- name: shared_pairs
-- One row: whether staged group terms and a loaded release are for the same groups; the pairs of
-- each; and the pairs in common.
with ours as (select distinct group_id, term_no from ({staged}
) staged(group_id, term_no)),
theirs as (select distinct group_id, term_no from store.given_terms where line = $line and release = $release)
select
    _nearest_release('groups', $release) is not distinct from _nearest_release('groups', $day),
    (select count(*) from ours),
    (select count(*) from theirs),
    (select count(*) from ours semi join theirs using (group_id, term_no))

-- name: stage_scope
-- One row per taxon: the verdict of the line that has this scope, or else of the latest taxonomy.
create temp table load_scope as
select taxon, inside from store.scope
where line = (select min(line) from store.lines where scope_taxon = $taxon and line = coalesce($line, line));

insert into load_scope
select taxon, taxon in (from clade($taxon::integer))
from (select taxon from taxa union select taxon from merged_taxa)
where $taxon is not null and not exists (from load_scope)
order by taxon;

-- name: store_scope
-- Give the staged scope to a line that has no release yet.
insert into store.scope select taxon, inside, $line from load_scope
where not exists (from _annotation_releases() where line = $line);

update store.lines set scope_taxon = $taxon, scope_taxonomy = _taxonomy_release(_pinned_day())
where line = $line and scope_taxon is null;

-- name: copy_scope
-- Give a line's scope to another that has no release yet. One row: whether their scopes agree.
insert into store.scope select taxon, inside, $to from store.scope
where line = $line and not exists (from _annotation_releases() where line = $to);

update store.lines set scope_taxon = old.scope_taxon, scope_taxonomy = old.scope_taxonomy
from (from store.lines where line = $line) old
where lines.line = $to and not exists (from _annotation_releases() where line = $to);

select count(distinct coalesce(scope_taxon, 0)) = 1 from store.lines where line in ($line, $to)

-- name: pinning
-- One row per line whose scope pins a release.
select line, scope_taxon from store.lines where $source = 'taxonomy' and scope_taxonomy = $release
