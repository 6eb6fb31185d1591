-- What changed between two dates, and why. Proteins are compared a range at a time, to bound memory.

-- name: classes
-- One row per evidence class: its annotations in two releases of a line.
select
    value,
    coalesce(sum(annotations) filter (release = $before), 0) as earlier,
    coalesce(sum(annotations) filter (release = $after), 0) as later
from store.annotation_counts
where dimension = 'evidence_class' and line = $line
group by value
having earlier + later > 0
order by value

-- name: ranges
-- The protein keys that cut the annotations of two days into ranges of about $rows, from a sample.
select protein_key
from store.annotations
where hash(protein_key, term_no) % $sampled = 0
    and (_in_force(line_no, valid_from, valid_to, $before) or _in_force(line_no, valid_from, valid_to, $after))
qualify row_number() over (order by protein_key) % ($rows // $sampled) = 0
order by protein_key

-- name: prepare
-- Room for the changes, and for the groups in each state. `rewired` has the earlier annotations under
-- the later ontology, and `regrouped` is `after` with the later groups.
create temp type if not exists state as enum ('before', 'rewired', 'after', 'regrouped');

-- Terms loaded for a group are explained like those of one more member, which has this key.
create or replace temp macro _group_key(group_no) as -(1::bigint << 62) - group_no;

create or replace temp table annotation_changes (
    protein_key bigint, term_no integer, negated boolean, evidence varchar, change varchar, fields varchar,
    reference_before varchar, reference_after varchar, assigned_by_before varchar, assigned_by_after varchar,
    line_no smallint
);
create or replace temp table protein_changes (
    protein_key bigint, term_no integer, is_gained boolean, iea_only boolean, is_first_or_last boolean, cause varchar
);
create or replace temp table group_labels (state state, group_no integer, term_no integer, votes integer);
create or replace temp table group_proteins (state state, group_no integer, protein_key bigint);
create or replace temp table voter_counts (state state, group_no integer, voters integer);

-- name: annotations
-- One row per annotation added, withdrawn or edited, of any evidence. A withdrawn and an added row
-- are one edit if they agree on line, protein, term, negation and evidence code. The closest pair first.
insert into annotation_changes
with differing as (
    select
        line_no, protein_key, term_no, support_no, taxon,
        bool_or(_in_force(line_no, valid_from, valid_to, $after)) as is_added
    from store.annotations
    where _in_force(line_no, valid_from, valid_to, $before) <> _in_force(line_no, valid_from, valid_to, $after)
        and protein_key between $low and $high
    group by line_no, protein_key, term_no, support_no, taxon
    having count(*) = 1  -- Two intervals: it left and came back.
),
described as (
    select
        *,
        (relation, with_from, taxon, interacting_taxon, extension, isoform) as substance,
        row_number() over (
            partition by line_no, protein_key, term_no, negated, evidence, substance, is_added
            order by reference, assigned_by
        ) as copy_no
    from differing join store.supports using (support_no)
),
matched as (
    select *, count(*) over (partition by line_no, protein_key, term_no, negated, evidence, substance, copy_no) = 2 as has_match
    from described
),
paired as (
    select *, row_number() over (
        partition by line_no, protein_key, term_no, negated, evidence, has_match, is_added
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
    max(assigned_by) filter (is_added) as assigned_by_after,
    line_no
from paired
group by line_no, protein_key, term_no, negated, evidence, has_match, pair

-- name: annotation_rows
-- One row per annotation added, withdrawn or edited.
select protein, _go_id(term_no) as term, annotation_changes.* exclude (protein_key, term_no, line_no), line
from annotation_changes
join (select protein_key, min(protein) as protein from store.proteins group by protein_key) using (protein_key)
join store.lines using (line_no)
where $term_no::integer is null or term_no = $term_no
order by all

-- name: annotation_summary
-- One row per kind of change, set of edited fields and evidence class.
select change, fields, _evidence_class(evidence) as evidence_class, count(*) as annotations
from annotation_changes
group by change, fields, evidence_class
order by annotations desc, change, fields, evidence_class

-- name: clear
-- Room for a range of proteins.
create or replace temp table positives (state state, protein_key bigint, cited_no integer, term_no integer, is_iea boolean);
create or replace temp table denied (state state, protein_key bigint, term_no integer);
create or replace temp table unselected (state state, protein_key bigint, term_no integer, evidence varchar, iea_source varchar);

-- name: stage
-- Record the pinned state of the proteins from $low to $high under the name $state.
create or replace temp table range_selected as from _selected_at(_pinned_day()) where protein_key between $low and $high;

insert into positives
select $state, protein_key, cited_no, term_no, bool_and(evidence = 'IEA')
from _positive_of('range_selected', _pinned_day())
join store.supports using (support_no)
group by protein_key, cited_no, term_no
union all
select $state, _group_key(group_no), cited_no, term_no, false
from _given_at(_pinned_day())
where $level = 'groups' and _group_key(group_no) between $low and $high;

insert into denied
select distinct $state, protein_key, term_no from _denied_of('range_selected', _pinned_day())
where $state <> 'before';

insert into unselected
select $state, protein_key, successor_no, evidence, iea_source
from (from _facts_at(_pinned_day()) where protein_key between $low and $high)
anti join range_selected using (protein_key, term_no, support_no, taxon)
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
insert into protein_changes
with implied as (
    select term_no, label_no, bool_or(not is_later) as earlier, bool_or(is_later) as later
    from (
        select *, false as is_later from _implied_at($go_before) union all select *, true from _implied_at($go_after)
    )
    semi join (select distinct term_no from positives) using (term_no)
    group by term_no, label_no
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
    select distinct if(state = 'after', 'rewired', 'after')::state as state, protein_key, term_no
    from (
        select state, protein_key, term_no from denied
        union all
        select min(state), protein_key, term_no
        from unselected
        group by protein_key, term_no, evidence, iea_source
        having min(state) = max(state)
    )
),
-- The states share most of their terms, which are propagated once for all three.
direct as (
    select
        protein_key, term_no,
        bool_or(state = 'before') as in_before,
        bool_or(state = 'rewired') as in_rewired,
        bool_or(state = 'after') as in_after,
        bool_or(state = 'before' and moved.cited_no is not null) as was_moved,
        bool_or(state = 'rewired' and moved.cited_no is not null) as is_moved,
        bool_or(contested.state is not null) as is_contested,
        bool_or(state = 'before' and not is_iea) as was_curated,
        bool_or(state = 'after' and not is_iea) as is_curated
    from positives
    left join moved using (cited_no)
    left join contested using (state, protein_key, term_no)
    group by protein_key, term_no
),
changed as (
    select
        protein_key, label_no as term_no,
        bool_or(in_after and later) as is_gained,
        bool_or(in_rewired and later) as is_rewired,
        bool_or(was_moved and earlier) as moved_before,
        bool_or(is_moved and later) as moved_rewired,
        bool_or(is_contested and later) as is_contested,
        not bool_or(was_curated and earlier or is_curated and later) as iea_only
    from direct
    join implied using (term_no)
    group by protein_key, label_no
    having bool_or(in_before and earlier) <> is_gained
),
lasting as (
    select protein_key from _proteins_at($before) where protein_key between $low and $high
    intersect
    select protein_key from _proteins_at($after) where protein_key between $low and $high
),
in_one_release as (
    select protein_key from positives where state <> 'rewired' and $level = 'groups'
    group by protein_key having min(state) = max(state)
)
select
    changed.protein_key, term_no, is_gained, iea_only, changed.protein_key in (from in_one_release),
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
create or replace temp view changes as from protein_changes

-- name: groups
-- One row per group term gained or lost. Two groups are the same group if each is the other's
-- largest overlap. All the terms of any other group count as gained or lost with its members.
create or replace temp table changes as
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
    join members using (protein_key)
    semi join (
        select group_no as from_group_no from voter_counts
        group by group_no having count(*) = 1 or min(voters) <> max(voters)
    ) using (from_group_no)
    where is_first_or_last and protein_key > _group_key(0)
    group by all
)
select
    from_group_no, to_group_no, term_no, is_gained,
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

-- name: protein_rows
-- One row per protein term that was gained or lost.
select protein, symbol, _go_id(term_no) as term, name, if(is_gained, 'gained', 'lost') as change, cause, iea_only
from changes
join (
    select protein_key, min(protein) as protein, arg_max(symbol, valid_from) as symbol from store.proteins
    where _in_force(line_no, valid_from, valid_to, $before) or _in_force(line_no, valid_from, valid_to, $after)
    group by protein_key
) using (protein_key)
left join _term_names() using (term_no)
where $term_no::integer is null or term_no = $term_no
order by protein, term_no

-- name: group_rows
-- One row per group term that was gained or lost.
select
    earlier.group_id as group_before, later.group_id as group_after, coalesce(later.name, earlier.name) as group_name,
    _go_id(term_no) as term, names.name, if(is_gained, 'gained', 'lost') as change, cause, iea_only
from changes
left join _term_names() names using (term_no)
left join _group_names_at($before) earlier on earlier.group_no = from_group_no
left join _group_names_at($after) later on later.group_no = to_group_no
where $term_no::integer is null or term_no = $term_no
order by group_before, group_after, term_no

-- name: count
-- One row per cause, direction and term. `iea` counts the changes that rested on IEA rows alone.
select cause, is_gained, term_no, count(*) as changes, count(*) filter (iea_only) as iea
from changes
group by cause, is_gained, term_no

-- name: summary
-- One row per cause.
select
    cause,
    coalesce(sum(changes) filter (is_gained), 0)::bigint as gained,
    coalesce(sum(changes) filter (not is_gained), 0)::bigint as lost,
    gained - lost as net,
    coalesce(sum(iea) filter (is_gained), 0)::bigint as gained_iea,
    coalesce(sum(iea) filter (not is_gained), 0)::bigint as lost_iea
from unnest($causes::varchar[]) with ordinality causes(cause, position)
left join counts using (cause)
group by cause, position
order by position

-- name: terms
-- One row per direction, term and cause, the terms that changed most first.
select
    cause, if(is_gained, 'gained', 'lost') as change, _go_id(term_no) as term, name, changes as count,
    sum(changes) over (partition by is_gained, term_no)::bigint as all_causes
from counts
left join _term_names() using (term_no)
order by all_causes desc, term_no, change, changes desc, cause

-- name: leaders
-- One row per direction: its changes, and in words the three terms that had most of them.
with terms as (
    select
        is_gained, term_no, sum(changes)::bigint as total,
        if(count(*) > 1, 'mainly ', '') || arg_min(cause, (-changes, cause)) as main_cause
    from counts
    group by is_gained, term_no
)
select
    if(is_gained, 'gained', 'lost') as change,
    sum(total)::bigint,
    array_to_string(arg_min(
        format('{} ({:,}, {})', coalesce(name, _go_id(term_no)), total, main_cause), (-total, term_no), 3
    ), '; ')
from terms
left join _term_names() using (term_no)
group by is_gained
order by change
