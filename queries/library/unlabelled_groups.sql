-- One row per group without any term, the most widely conserved first.
-- $top = 50: keep this many
select group_id, count(*) as genomes
from profiles
anti join group_terms using (group_id)
group by group_id
order by genomes desc, group_id
limit $top::integer
