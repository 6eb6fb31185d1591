-- One row per group and genome in which it is present.
select
    group_id,
    genome,
    ['member', 'ortholog', 'paralog'][kinship] as kinship  -- Closest kin there: member, ortholog or paralog
from _presence_at(as_of)
join _groups_at(as_of) using (group_no)
join _genomes_at(as_of) using (genome_no)
