-- Which groups have a term, and why.

-- name: implying
-- One row per term and label among $labels that it implies at the pinned day.
create or replace temp table implying as
from _implied_at(_pinned_day()) where label_no in (select unnest($labels::integer[]));

-- name: labels
-- One row per group and label of `implying` that it has. Votes come from the rows that can bear on
-- those labels: the ones on or below them, and any NOT above those.
create or replace temp table bearing_rows as
with below as (select term_no from implying),
bearing_terms as materialized (
    select term_no, successor_no in (from below) as is_below
    from _successors_at(_pinned_day())
    where successor_no in (select ancestor_no from _ancestors_at(_pinned_day()) semi join below using (term_no))
)
select selected.* from _selected_at(_pinned_day()) selected
join bearing_terms using (term_no)
where is_below or negated;

create or replace temp table bearing_member_terms as
with positive as (from _positive_of('bearing_rows', _pinned_day())),
member_keys as (from _member_proteins_at(_pinned_day()))
from _member_terms_of('positive', 'member_keys', _pinned_day());

create or replace temp table found_labels as
with their_voters as (from _voters_at(_pinned_day()) semi join bearing_member_terms using (group_no)),
given as (from _given_at(_pinned_day())),
labels as (from _labels_of('bearing_member_terms', 'their_voters', 'given', 'implying'))
from _group_terms_of('labels');

-- name: term_groups
-- One row per group in `found_labels`, the most votes first.
select group_id, name as group_name, _go_id(term_no) as term, votes, voters, given
from found_labels
join _group_names_of('found_labels', _pinned_day()) using (group_no)
order by votes desc nulls last, group_no

-- name: count_found
-- One row per term of `found_labels`: the groups that have it.
select _pinned_day()::date as date, term_no, count(*) as groups from found_labels group by term_no

-- name: count_all
-- One row per term that a group has at the pinned day: how many do.
select _pinned_day()::date as date, term_no, count(*) as groups
from _group_terms_at(_pinned_day())
group by term_no

-- name: term_counts
-- One row per release and term. A term that was asked for has a row even where no group has it.
with wanted as (
    select date, term_no from counts where len($labels::integer[]) = 0
    union all
    select date, term_no
    from unnest($days::date[]) days(date), unnest($labels::integer[]) asked(term_no)
)
select date, _go_id(term_no) as term, name, aspect, coalesce(groups, 0) as groups
from wanted
left join counts using (date, term_no)
left join _term_names() using (term_no)
order by term, date

-- name: trainable
-- One row per live term that is trainable in the last release or once was; or, with $just_short,
-- per term that lacks at most so many groups.
with terms as (
    select
        term_no,
        coalesce(max(groups) filter (date = $last_day), 0) as groups,
        min(date) filter (groups >= $min_groups) as first_trainable
    from counts
    group by term_no
)
select
    _go_id(term_no) as term, name, aspect, groups, first_trainable,
    greatest($min_groups - groups, 0) as short_by
from terms
join _terms_at($last_day) using (term_no)
semi join (select successor_no as term_no from _successors_at($last_day)) using (term_no)
where if($just_short::integer is null, first_trainable is not null, short_by between 1 and $just_short)
order by groups desc, term

-- name: own_members
-- One group's members and their proteins. The last statement gives the proteins' keys.
create or replace temp table own_members as from _members_at(_pinned_day()) where group_no = $group_no;

create or replace temp table own_proteins as
select distinct group_no, member_no, genome_no, protein_key from _member_proteins_at(_pinned_day())
where group_no = $group_no;

select coalesce(list(distinct protein_key), []) from own_proteins;

-- name: own_vote
-- One row: the vote of the group in `own_members` on the one label of `implying`. Each step is a
-- table, since planning the rules takes longer than running them on so few rows.
create or replace temp table own_facts as from _facts_at(_pinned_day()) where protein_key in $keys::bigint[];

-- An evidence set without a name is a condition, which may look at other proteins' rows too.
create or replace temp table own_selected as
from _evidence_of('own_facts') where getvariable('evidence') is not null
union all
from _evidence_at(_pinned_day()) semi join own_proteins using (protein_key) where getvariable('evidence') is null;

create or replace temp table own_positive as from _positive_of('own_selected', _pinned_day());
create or replace temp table own_terms as from _member_terms_of('own_positive', 'own_proteins', _pinned_day());
create or replace temp table own_voters as from _voters_of('own_members', 'own_terms', _pinned_day());
create or replace temp table own_given as from _given_at(_pinned_day()) where group_no = $group_no;

select
    (select coalesce(max(votes), 0) from _votes_of('own_terms', 'implying')) as votes,
    voters,
    _votes_needed(voters) as needed,
    exists (from _labels_of('own_terms', 'own_voters', 'own_given', 'implying')) as has_term,
    exists (from own_given join implying using (term_no)) as is_given,
    (select count(distinct member_no) from own_terms) as annotated,
    (select name from _terms_at(_pinned_day()) where term_no = $term_no) as name
from (select count(*) as voters from own_voters);

-- name: why
-- One row per member of a group and annotation that bears on a term, or per member without one.
create or replace temp table findings as
with recursive below as (select term_no from implying),
edges as materialized (
    select term_no, parent_no, relation from _parents_at(_pinned_day()) semi join below using (term_no)
),
-- Downwards from the term, a level at a time, so that each path is a shortest one.
paths(term_no, path) using key (term_no) as (
    select $term_no::integer, _go_id($term_no)
    union all
    select edges.term_no, min(concat_ws(' ', _go_id(edges.term_no), relation, path))
    from paths
    join edges on parent_no = paths.term_no
    where edges.term_no not in (select term_no from recurring.paths)
    group by edges.term_no
),
bearing as (
    select
        f.protein_key, f.term_no as cited_no, f.support_no,
        if(f.term_no = successor_no, '', _go_id(f.term_no) || ' replaced_by ') || path as path,
        case
            when (f.protein_key, f.term_no, f.support_no, f.taxon)
                in (select (protein_key, cited_no, support_no, taxon) from own_positive) then 'supports'
            when (f.protein_key, f.term_no, f.support_no, f.taxon)
                in (select (protein_key, term_no, support_no, taxon) from own_selected)
                then 'cancelled by NOT'
            else 'outside the evidence set'
        end as finding
    from own_facts f
    join store.supports using (support_no)
    join _successors_at(_pinned_day()) s using (term_no)
    join paths on paths.term_no = successor_no
    where not negated
    union all
    select distinct protein_key, cited_no, support_no, null, 'NOT'
    from _denied_of('own_selected', _pinned_day()) semi join below using (term_no)
),
own_symbols as (from _proteins_at(_pinned_day()) where protein_key in $keys::bigint[]),
members as (
    select
        member_no, member, genome,
        member_no in (select member_no from _eligible('own_members', _pinned_day())) as in_scope,
        member_no in (select member_no from own_proteins semi join own_positive using (protein_key)) as has_terms,
        (select min(protein_key) from own_proteins p where p.member_no = m.member_no) as first_key
    from own_members m
    left join _genomes_at(_pinned_day()) using (genome_no)
),
found as (
    select
        member, genome, _protein_name(coalesce(protein_key, first_key)) as protein,
        (select min(symbol) from own_symbols s where s.protein_key = coalesce(held.protein_key, first_key)) as symbol,
        member_no in (select member_no from own_voters) as is_voter,
        in_scope and bool_or(finding is not distinct from 'supports') over (partition by member_no) as voted,
        case
            when not in_scope then 'outside the taxon scope'
            when finding is not null then finding
            when has_terms then 'other terms only'
            when first_key is null then 'no accession'
            else 'no terms'
        end as finding,
        _go_id(cited_no) as term, evidence, reference, with_from, assigned_by, path
    from members
    left join (from own_proteins join bearing using (protein_key) join store.supports using (support_no)) held using (member_no)
    union all
    select
        null, null, null, null, false, false, 'loaded for the group', _go_id(cited_no), null, null, null, null,
        if(cited_no = term_no, '', _go_id(cited_no) || ' replaced_by ') || path
    from own_given
    join paths using (term_no)
)
select *, $votes::bigint as votes, $voters::bigint as voters, $has_term::boolean as has_term
from found
order by
    member is not null, voted desc, max(term) over (partition by member) is null, is_voter desc,
    protein is null, member, finding <> 'supports', term, evidence, reference, with_from

-- name: conflicts
-- One row per pair of a NOT annotation and a positive one that it cancels, in order.
from conflicts order by all
