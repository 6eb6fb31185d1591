-- One row per group, by how closely its profile matches a given group's.
-- $group: a group's id or name, or a member
-- look up: group
-- $top = 20: keep this many
with own as materialized (select genome from profiles where group_id = $group)
select
    group_id,
    name as group_name,
    count(*) as genomes,
    count(own.genome) as shared,
    shared / (genomes + (select count(*) from own) - shared) as jaccard
from profiles
join groups using (group_id)
left join own using (genome)
where group_id <> $group
group by group_id, name
having shared > 0
order by jaccard desc, group_id
limit $top::integer
