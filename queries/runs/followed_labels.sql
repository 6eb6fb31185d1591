-- One row per group of the release $origin and term of $terms that the group has at the pinned date.
-- In another release, a group is the one with which it shares most proteins.
with followed as (
    select group_no as from_group_no, group_no as to_group_no
    from _groups_at(_pinned_day())
    where _groups_release(_pinned_day()) = $origin
    union all
    select from_group_no, arg_max(to_group_no, (shared, -to_group_no))
    from _group_links($origin, _groups_release(_pinned_day()))
    where _groups_release(_pinned_day()) <> $origin and to_group_no is not null
    group by from_group_no
),
asked as (
    select position - 1 as position, successor_no as term_no
    from (select _term_no(term) as term_no, position from unnest($terms) with ordinality t(term, position))
    join _successors_at(_pinned_day()) using (term_no)
)
select distinct origin.group_id, asked.position
from _labels_at(_pinned_day()) labels
join asked using (term_no)
join followed on followed.to_group_no = labels.group_no
join store.groups origin on origin.group_no = followed.from_group_no and origin.release = $origin
