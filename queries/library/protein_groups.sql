-- One row per group that holds a protein.
-- $protein: a UniProt accession
with own as (select group_id, member, genome from member_proteins where protein = upper($protein))
select group_id, own.member, own.genome, count(*) as members, count(distinct m.genome) as genomes
from own
join group_members m using (group_id)
group by group_id, own.member, own.genome
order by group_id
