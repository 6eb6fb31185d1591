-- Building and reading snapshots.

-- name: asked_labels
-- One row per chosen group and term from the user's query, resolved and propagated.
select distinct group_no, label_no as term_no
from (select group_id, _term_no(term) as term_no from asked)
join chosen_groups using (group_id)
join _successors_at(_pinned_day()) using (term_no)
join _implied_at(_pinned_day()) implied on implied.term_no = successor_no

-- name: asked_terms
-- One row per live term that the user's query names, by its own id or a former one.
select distinct successor_no as term_no
from (select _term_no(term) as term_no from asked)
join _successors_at(_pinned_day()) using (term_no)

-- name: clade_genomes
-- One row per genome of the release, or of the clade if there is one.
create or replace temp table clade_genomes as
select genome_no, genome
from _genomes_at(_pinned_day())
where getvariable('clade') is null or taxon in (from clade(getvariable('clade')))

-- name: clade_groups
-- One row per group of the release, or per group with a member in the clade if there is one.
create or replace temp table chosen_groups as
select group_no, group_id, family from _groups_at(_pinned_day()) where getvariable('clade') is null
union all
select group_no, group_id, family
from _groups_at(_pinned_day())
semi join (
    from _presence_at(_pinned_day()) semi join clade_genomes using (genome_no) where kinship = 1
) using (group_no)
where getvariable('clade') is not null

-- name: edges
-- One row per edge of the ontology above the chosen terms.
select distinct _go_id(term_no) as term, _go_id(parent_no) as parent
from _parents_at(_pinned_day())
where term_no in (
    select ancestor_no from _ancestors_at(_pinned_day()) where term_no in (select unnest($terms))
)
order by term, parent

-- name: find
-- One row: a stored snapshot's provenance.
select content_hash, spec, releases, profile, simulated from store.snapshots where snapshot = $name

-- name: funnel
-- One row: whether each step before the vote has anything, to explain a snapshot without labels.
select
    exists (from _selected_at(_pinned_day())),
    exists (from _positive_at(_pinned_day())),
    exists (from _member_terms_at(_pinned_day()) semi join chosen_groups using (group_no))

-- name: genomes
-- One row per chosen genome, with the count that decides between close genomes.
with annotated as (
    select genome_no, sum(annotations) as annotations
    from _member_proteins_at(_pinned_day())
    join (
        select protein_key, count(*) as annotations from _selected_at(_pinned_day()) group by protein_key
    ) using (protein_key)
    group by genome_no
)
select
    genome_no, genome, taxon, name, first_released, tree_tip,
    coalesce(annotations, 0)::bigint as annotations
from clade_genomes
join genomes using (genome)
left join annotated using (genome_no)
order by genome_no

-- name: list
-- One row per snapshot, in brief.
select snapshot, n_groups, n_genomes, n_terms, n_unlabelled, profile, simulated, content_hash
from snapshots

-- name: narrow_genomes
-- Keep the genomes that the user's query names.
delete from clade_genomes where not exists (from asked where asked.genome = clade_genomes.genome)

-- name: narrow_groups
-- Keep the groups that the user's query names.
delete from chosen_groups where not exists (from asked where asked.group_id = chosen_groups.group_id)

-- name: presence
-- One row per group and genome, as in `profiles`.
select group_no, genome_no from _presence_at(_pinned_day())

-- name: show
-- One row: all about one snapshot.
from snapshots where snapshot = $name

-- name: show_upright
-- One row per fact about one snapshot, for reading on a screen.
with chosen as (from snapshots where snapshot = $name),
facts as (
    select 1 as part, key as property, value ->> '$' as value
    from (select to_json(c) as fields from (select * exclude (spec, releases) from chosen) c), json_each(fields)
    union all
    select 2, '--' || replace(key, '_', '-'), value ->> '$' from chosen, json_each(spec)
    union all
    select 3, key || ' release', (value ->> 'date') || if((value ->> 'stands_in')::boolean, ' (stands in)', '')
    from chosen, json_each(releases)
)
select property, value from facts order by part, property <> 'snapshot', property

-- name: sources
-- One row per source in force: its latest release, all its files' checksums, and each line's date.
with files as (
    select source, f.line, date, stands_in, file, min(sha256) as sha256
    from (select *, release as date from _releases_used_at(_pinned_day())) r
    join release_files f using (source, date)
    where r.line is not distinct from f.line
    group by all
),
named as (
    select *, if(count(*) over (partition by source, file) > 1, line || '/' || file, file) as name from files
)
select
    source, max(date)::varchar, bool_or(stands_in),
    map_from_entries(list((name, sha256) order by name)),
    map_from_entries(coalesce(list(distinct (line, date::varchar) order by (line, date::varchar)) filter (line is not null), []))
from named
group by source
order by source

-- name: stored_edges
-- One row per edge of a stored snapshot's ontology.
select term, parent from store.snapshot_edges where snapshot = $name order by term, parent

-- name: stored_genomes
-- One row per genome of a stored snapshot.
select genome, taxon, name, first_released, tree_tip, annotations
from store.snapshot_genomes where snapshot = $name order by position

-- name: stored_groups
-- One row per group of a stored snapshot.
select group_id, family, name, profile, labels from store.snapshot_groups where snapshot = $name order by position

-- name: stored_terms
-- One row per term of a stored snapshot.
select term, name, aspect, n_groups from store.snapshot_terms where snapshot = $name order by position

-- name: terms
-- One row per chosen term, in the order of their ids.
select _go_id(term_no) as term, name, aspect
from _terms_at(_pinned_day())
where term_no in (select unnest($terms))
order by term_no

-- name: unknown_names
-- One row per name in the user's answer that the pinned releases do not have.
select distinct name
from asked answer(name)
where not case $kind
    when 'genome' then exists (from _genomes_at(_pinned_day()) where genome = answer.name)
    when 'group_id' then exists (from _groups_at(_pinned_day()) where group_id = answer.name)
    else exists (from _successors_at(_pinned_day()) where term_no = _term_no(answer.name))
end
order by name

-- name: unplaced_genomes
-- One row per genome that the taxonomy cannot place in or out of a clade.
select genome || coalesce(' (taxon ' || taxon || ')', ' (no taxon)')
from genomes
anti join (select taxon from taxa union all select taxon from merged_taxa) using (taxon)
order by genome

-- name: unusable_labels
-- One row: how many of the user's labels name no group of the release, and how many no live term.
select
    count(*) filter (not exists (from groups where groups.group_id = asked.group_id)),
    count(*) filter (not exists (from _successors_at(_pinned_day()) where term_no = _term_no(term)))
from asked

-- name: vote_as_usual
-- Undo `vote_in_ranges` and `joins_as_written`.
drop macro table temp.main._voting_proteins_at;
drop table chosen_members;
reset disabled_optimizers;

-- name: vote_in_ranges
-- Let the vote see the members of the chosen groups from `low` to `high`, which are looked up once.
create or replace temp table chosen_members as
from _member_proteins_at(_pinned_day()) semi join chosen_groups using (group_no);

create temp macro _voting_proteins_at(as_of) as table
from chosen_members where group_no between getvariable('low') and getvariable('high');

-- name: voted_labels
-- One row per chosen group and term, as in `group_terms`, for one range of groups.
select group_no, term_no
from _labels_at(_pinned_day())
semi join chosen_groups using (group_no)
where group_no between getvariable('low') and getvariable('high')

-- name: annotated_genomes
-- One row: how many genomes have a member with a selected annotation, and how many have members.
select
    (
        select count(distinct genome_no)
        from _member_proteins_at(_pinned_day()) semi join _selected_at(_pinned_day()) using (protein_key)
    ),
    (
        select count(distinct genome_no)
        from _members_at(_pinned_day()) semi join _voting_genomes_at(_pinned_day()) using (genome_no)
    )

-- name: groups
-- One row per chosen group.
select group_no, chosen_groups.group_id, family, name
from chosen_groups
left join _group_names_at(_pinned_day()) using (group_no)
order by group_no
