-- One row per member of a group.
select
    group_id,
    member,  -- The member's id in the groups release
    genome
from _members_at(as_of)
join _groups_at(as_of) using (group_no)
left join _genomes_at(as_of) using (genome_no)
