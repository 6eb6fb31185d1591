-- One row per member and accession.
select distinct group_no, seat, member_names.genome_no, protein_key
from member_names
join joined_accessions given using (name)
where coalesce(given.genome_no = member_names.genome_no, true)
order by group_no, seat, protein_key
