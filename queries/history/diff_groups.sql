-- One row per group term gained or lost. Two groups are the same group if each is the other's
-- largest overlap. All the terms of any other group count as gained or lost with its members.
create temp view changes as
with pairs as (
    select from_group_no, to_group_no
    from _group_links(getvariable('groups_before'), getvariable('groups_after'))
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
members as (select distinct group_no as from_group_no, protein_key from speakers),
by_votes as (
    select from_group_no, term_no, is_gained, cause, bool_and(iea_only) as iea, count(*) as proteins
    from protein_changes
    join members using (protein_key)
    semi join changed using (from_group_no, term_no, is_gained)
    group by from_group_no, term_no, is_gained, cause
),
-- Under `--vote annotated`, a member's first term or the loss of its last moves the denominator.
by_voters as (
    select from_group_no, not is_gained as is_gained, cause, count(*) as terms
    from protein_changes
    semi join (
        select protein_key from witnesses where state <> 'rewired'
        group by protein_key having min(state) = max(state)
    ) using (protein_key)
    join members using (protein_key)
    where _vote_rule() = 'annotated' and protein_key > _group_key(0)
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
left join (from store.groups where release = getvariable('groups_before')) earlier on earlier.group_no = from_group_no
left join (from store.groups where release = getvariable('groups_after')) later on later.group_no = to_group_no
