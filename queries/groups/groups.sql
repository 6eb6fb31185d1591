-- One row per group, with the family that holds most of its members.
select group_no, group_id, family
from numbered_groups
left join (
    select group_id, arg_min(family, (-members, family)) as family
    from staged_families
    group by group_id
) using (group_id)
order by group_no
