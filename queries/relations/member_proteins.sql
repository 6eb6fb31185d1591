-- One row per member and accession that it votes through, primary accessions included.
select distinct group_id, member, genome, _protein_name(protein_key) as protein
from (select group_no, member_no, protein_key from _member_proteins_at(as_of))
join _members_at(as_of) using (group_no, member_no)
join _groups_at(as_of) using (group_no)
left join _genomes_at(as_of) using (genome_no)
