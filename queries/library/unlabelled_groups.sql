-- One row per group without any term, the most widely conserved first.
-- $top = 50: keep this many
select group_id, name as group_name, count(*) as genomes, description
from profiles
join groups using (group_id)
anti join group_terms using (group_id)
group by group_id, name, description
order by genomes desc, group_id
limit $top::integer
