-- One row per member of a group and annotation that bears on a term, or per member without one.
create temp table findings as
with recursive below as materialized (
    select term_no from _implied_at(_pinned_day()) where label_no = getvariable('term_no')
),
edges as materialized (
    select term_no, parent_no, relation from _parents_at(_pinned_day()) semi join below using (term_no)
),
-- Downwards from the term, a level at a time, so that each path is a shortest one.
paths(term_no, path) using key (term_no) as (
    select getvariable('term_no')::integer, _go_id(getvariable('term_no'))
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
                in (select (protein_key, term_no, support_no, taxon) from _selected_at(_pinned_day()))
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
    from _denied_at(_pinned_day()) semi join below using (term_no)
),
members as (
    select
        seat, member, genome,
        genome_no in (select genome_no from _electorate_at(_pinned_day())) is true as in_scope,
        seat in (select seat from own_proteins semi join own_positive using (protein_key)) as has_terms,
        (select min(protein_key) from own_proteins p where p.seat = m.seat) as first_key
    from own_members m
    left join _genomes_at(_pinned_day()) using (genome_no)
),
found as (
    select
        member, genome, _protein_name(coalesce(protein_key, first_key)) as protein,
        in_scope and (has_terms or _vote_rule() = 'members') as is_voter,
        in_scope and bool_or(finding is not distinct from 'supports') over (partition by seat) as voted,
        case
            when not in_scope then 'outside the taxon scope'
            when finding is not null then finding
            when has_terms then 'other terms only'
            when first_key is null then 'no accession'
            else 'no terms'
        end as finding,
        _go_id(cited_no) as term, evidence, reference, with_from, assigned_by, path
    from members
    left join (from own_proteins join bearing using (protein_key) join store.supports using (support_no)) using (seat)
    union all
    select
        null, null, null, false, false, 'loaded for the group', _go_id(cited_no), null, null, null, null,
        if(cited_no = term_no, '', _go_id(cited_no) || ' replaced_by ') || path
    from _given_at(_pinned_day())
    join paths using (term_no)
    where group_no = getvariable('group_no')
)
select *, $votes::bigint as votes, $voters::bigint as voters, $has_term::boolean as has_term
from found
order by
    member is not null, voted desc, max(term) over (partition by member) is null, is_voter desc,
    protein is null, member, finding <> 'supports', term, evidence, reference, with_from
