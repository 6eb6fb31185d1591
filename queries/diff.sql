-- What changed between two dates, and why.

-- name: classes
-- One row per evidence class: its annotations in the releases in force on two days.
select
    value,
    coalesce(sum(annotations) filter (release = _latest_release('goa', $before)), 0) as earlier,
    coalesce(sum(annotations) filter (release = _latest_release('goa', $after)), 0) as later
from store.annotation_counts
where dimension = 'evidence_class'
group by value
having earlier + later > 0
order by value

-- name: annotations
-- One row per annotation added, withdrawn or edited, of any evidence. A withdrawn and an added row
-- are one edit if they agree on protein, term, negation and evidence code. The closest pair first.
create temp table annotation_changes as
with differing as (
    select
        protein_key, term_no, support_no, taxon,
        bool_or(_covers(valid_from, valid_to, $after)) as is_added
    from store.annotations
    where _covers(valid_from, valid_to, $before) <> _covers(valid_from, valid_to, $after)
    group by protein_key, term_no, support_no, taxon
    having count(*) = 1  -- Two intervals: it left and came back.
),
described as (
    select
        *,
        (relation, with_from, taxon, interacting_taxon, extension, isoform) as substance,
        row_number() over (
            partition by protein_key, term_no, negated, evidence, substance, is_added
            order by reference, assigned_by
        ) as copy_no
    from differing join store.supports using (support_no)
),
matched as (
    select *, count(*) over (partition by protein_key, term_no, negated, evidence, substance, copy_no) = 2 as has_match
    from described
),
paired as (
    select *, row_number() over (
        partition by protein_key, term_no, negated, evidence, has_match, is_added
        order by substance, copy_no
    ) as pair
    from matched
)
select
    protein_key, term_no, negated, evidence,
    case when count(*) = 2 then 'edited' when bool_or(is_added) then 'added' else 'withdrawn' end as change,
    if(count(*) = 2, concat_ws(
        ', ',
        if(min([reference]) <> max([reference]), 'reference', null),
        if(min([assigned_by]) <> max([assigned_by]), 'assigned_by', null),
        if(min([with_from]) <> max([with_from]), 'with_from', null),
        if(min([relation]) <> max([relation]), 'relation', null),
        if(min((taxon, interacting_taxon)) <> max((taxon, interacting_taxon)), 'taxon', null),
        if(min([extension]) <> max([extension]), 'extension', null),
        if(min([isoform]) <> max([isoform]), 'isoform', null)
    ), null) as fields,
    max(reference) filter (not is_added) as reference_before,
    max(reference) filter (is_added) as reference_after,
    max(assigned_by) filter (not is_added) as assigned_by_before,
    max(assigned_by) filter (is_added) as assigned_by_after
from paired
group by protein_key, term_no, negated, evidence, has_match, pair

-- name: annotation_rows
-- One row per annotation added, withdrawn or edited.
select _protein_name(protein_key) as protein, _go_id(term_no) as term, * exclude (protein_key, term_no)
from annotation_changes
order by all

-- name: annotation_summary
-- One row per kind of change, set of edited fields and evidence class.
select change, fields, _evidence_class(evidence) as evidence_class, count(*) as annotations
from annotation_changes
group by change, fields, evidence_class
order by annotations desc, change, fields, evidence_class

-- name: prepare
-- Room for the three states that a diff compares: `before`, `after`, and between them `rewired`,
-- which has the earlier annotations under the later ontology.

-- Terms loaded for a group are explained like those of one more member, which has this key.
create temp macro _group_key(group_no) as -(1::bigint << 62) - group_no;

create temp table positives (state varchar, protein_key bigint, cited_no integer, term_no integer, is_iea boolean);
create temp table denied (state varchar, protein_key bigint, term_no integer);
create temp table unselected (state varchar, protein_key bigint, term_no integer, evidence varchar, iea_source varchar);
create temp table group_labels (state varchar, group_no integer, term_no integer, votes integer);
create temp table group_proteins (state varchar, group_no integer, protein_key bigint);
create temp table voter_counts (state varchar, group_no integer, voters integer);

-- name: stage
-- Record the pinned state under the name $state.
insert into positives
select $state, protein_key, cited_no, term_no, bool_and(evidence = 'IEA')
from _positive_at(_pinned_day())
join store.supports using (support_no)
group by protein_key, cited_no, term_no
union all
select $state, _group_key(group_no), cited_no, term_no, false
from _given_at(_pinned_day())
where $level = 'groups';

insert into denied
select distinct $state, protein_key, term_no from _denied_at(_pinned_day())
where $state <> 'before';

insert into unselected
select $state, protein_key, successor_no, evidence, iea_source
from _facts_at(_pinned_day())
anti join _selected_at(_pinned_day()) using (protein_key, term_no, support_no, taxon)
join store.supports using (support_no)
join _successors_at(_pinned_day()) using (term_no)
where $state <> 'before' and not negated;

-- name: stage_groups
-- Record the pinned state's group terms, and the proteins of each group, under the name $state.
insert into group_labels
select $state, group_no, term_no, votes from _group_terms_at(_pinned_day());

insert into group_proteins
select $state, group_no, protein_key from _member_proteins_at(_pinned_day())
where $state <> 'regrouped'
union all
select $state, group_no, _group_key(group_no) from _groups_at(_pinned_day())
where $state <> 'regrouped';

insert into voter_counts
select $state, group_no, count(*) from _voters_at(_pinned_day()) where $state <> 'regrouped' group by group_no;

-- name: causes
-- One row per protein and term that one release has and the other lacks, with exactly one cause.
-- The ontology is the cause if it alone would have made the change, with the annotations held still.
create temp table protein_changes as
with implied as (
    select 'before' as state, term_no, label_no from _implied_at($go_before) semi join positives using (term_no)
    union all
    select unnest(['rewired', 'after']), term_no, label_no from _implied_at($go_after) semi join positives using (term_no)
),
moved as (
    select cited_no
    from _successors_at($go_before) earlier(cited_no)
    full join _successors_at($go_after) later(cited_no) using (cited_no)
    -- A term that is simply new has not moved.
    where coalesce(earlier.successor_no, cited_no) is distinct from later.successor_no
),
-- Terms on which the other release has a NOT, or a kind of unselected row that this one lacks.
contested as (
    select distinct if(state = 'after', 'rewired', 'after') as state, protein_key, term_no
    from (
        select state, protein_key, term_no from denied
        union all
        select min(state), protein_key, term_no
        from unselected
        group by protein_key, term_no, evidence, iea_source
        having min(state) = max(state)
    )
),
marked as (
    select
        state, protein_key, term_no, is_iea,
        moved.cited_no is not null as is_moved,
        contested.state is not null as is_contested
    from positives
    left join moved using (cited_no)
    left join contested using (state, protein_key, term_no)
),
changed as (
    select
        protein_key, label_no as term_no,
        bool_or(state = 'after') as is_gained,
        bool_or(state = 'rewired') as is_rewired,
        bool_or(is_moved and state = 'before') as moved_before,
        bool_or(is_moved and state = 'rewired') as moved_rewired,
        bool_or(is_contested) as is_contested,
        bool_and(is_iea or state = 'rewired') as iea_only
    from marked
    join implied using (state, term_no)
    group by protein_key, label_no
    having bool_or(state = 'before') <> bool_or(state = 'after')
),
lasting as (
    select protein_key from _proteins_at($before)
    intersect
    select protein_key from _proteins_at($after)
)
select
    changed.protein_key, term_no, is_gained, iea_only,
    case
        when lasting.protein_key is null and changed.protein_key > _group_key(0) then 'protein added or removed'
        when is_gained = is_rewired then if(
            if(is_gained, moved_rewired, moved_before or moved.cited_no is not null),
            'term merged or obsoleted',
            'ontology edge changed'
        )
        when is_contested then 'change of evidence'
        when is_gained then 'new evidence'
        else 'withdrawal'
    end as cause
from changed
left join lasting using (protein_key)
left join moved on moved.cited_no = term_no

-- name: proteins
-- One row per protein term gained or lost.
create temp table changes as
select protein, term_no, is_gained, cause, iea_only
from protein_changes
join (
    select protein_key, protein from _proteins_at($before)
    union
    select protein_key, protein from _proteins_at($after)
) using (protein_key)

-- name: groups
-- One row per group term gained or lost. Two groups are the same group if each is the other's
-- largest overlap. All the terms of any other group count as gained or lost with its members.
create temp table changes as
with pairs as (
    select from_group_no, to_group_no
    from _group_links($groups_before, $groups_after)
    where from_group_no is not null and to_group_no is not null
    qualify row_number() over (partition by from_group_no order by shared desc, to_group_no) = 1
        and row_number() over (partition by to_group_no order by shared desc, from_group_no) = 1
),
labels as (
    select state, group_no as from_group_no, to_group_no, term_no, votes
    from group_labels left join pairs on from_group_no = group_no
    where state <> 'regrouped'
    union all
    select state, from_group_no, group_no, term_no, votes
    from group_labels left join pairs on to_group_no = group_no
    where state = 'regrouped'
),
changed as materialized (
    select
        from_group_no, to_group_no, term_no,
        bool_or(state = 'regrouped') as is_gained,
        bool_or(state = 'after') = is_gained as without_regrouping,
        bool_and(votes is null) as only_given
    from labels
    group by from_group_no, to_group_no, term_no
    having bool_or(state = 'before') <> is_gained
),
members as (select distinct group_no as from_group_no, protein_key from group_proteins),
by_votes as (
    select from_group_no, term_no, is_gained, cause, bool_and(iea_only) as iea, count(*) as proteins
    from protein_changes
    join members using (protein_key)
    semi join changed using (from_group_no, term_no, is_gained)
    group by from_group_no, term_no, is_gained, cause
),
-- Under some vote rules, a member's first term or the loss of its last moves the denominator.
by_voters as (
    select from_group_no, not is_gained as is_gained, cause, count(*) as terms
    from protein_changes
    semi join (
        select protein_key from positives where state <> 'rewired'
        group by protein_key having min(state) = max(state)
    ) using (protein_key)
    join members using (protein_key)
    semi join (
        select group_no as from_group_no from voter_counts
        group by group_no having count(*) = 1 or min(voters) <> max(voters)
    ) using (from_group_no)
    where protein_key > _group_key(0)
    group by all
)
select
    earlier.group_id as group_before, later.group_id as group_after, term_no, is_gained,
    case
        when from_group_no is null or to_group_no is null then 'group membership changed'
        -- With neither votes nor voters to blame, a member's accession leads to another protein.
        when without_regrouping then coalesce(votes.cause, voters.cause, 'protein added or removed')
        when only_given then if(is_gained, 'new evidence', 'withdrawal')
        else 'group membership changed'
    end as cause,
    coalesce(without_regrouping and from_group_no + to_group_no is not null and votes.iea, false) as iea_only
from changed
left join (
    select from_group_no, term_no, is_gained, arg_min(cause, (-proteins, cause)) as cause, bool_and(iea) as iea
    from by_votes group by from_group_no, term_no, is_gained
) votes using (from_group_no, term_no, is_gained)
left join (
    select from_group_no, is_gained, arg_min(cause, (-terms, cause)) as cause
    from by_voters group by from_group_no, is_gained
) voters using (from_group_no, is_gained)
left join (from store.groups where release = $groups_before) earlier on earlier.group_no = from_group_no
left join (from store.groups where release = $groups_after) later on later.group_no = to_group_no

-- name: rows
-- One row per protein term or group term that was gained or lost.
select
    changes.* exclude (term_no, is_gained, cause, iea_only),
    _go_id(term_no) as term, name, if(is_gained, 'gained', 'lost') as change, cause, iea_only
from changes
left join (select term_no, arg_max(name, valid_from) as name from store.terms group by term_no) using (term_no)
order by all

-- name: summary
-- One row per cause. The `_iea` columns count the changes that rested on IEA rows alone.
select
    cause,
    count(*) filter (is_gained) as gained,
    count(*) filter (not is_gained) as lost,
    gained - lost as net,
    count(*) filter (is_gained and iea_only) as gained_iea,
    count(*) filter (not is_gained and iea_only) as lost_iea
from unnest($causes::varchar[]) with ordinality causes(cause, position)
left join changes using (cause)
group by cause, position
order by position
