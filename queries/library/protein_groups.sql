-- One row per group that holds a protein.
-- $protein: its id or gene symbol
-- look up: protein
with own as (select group_id, member, genome from member_proteins where protein = $protein)
select group_id, name as group_name, own.member, own.genome, count(*) as members, count(distinct m.genome) as genomes
from own
join groups using (group_id)
join group_members m using (group_id)
group by group_id, name, own.member, own.genome
order by group_id
