-- One row per staged name and accession that belongs to a member, and the file rows that gave it.
create temp table joined_accessions as
select staged.member as name, genome_no, protein_key, count(*) filter (leads) as file_rows
from staged_accessions staged
left join numbered_genomes using (genome)
semi join member_names on member_names.name = staged.member
where staged.genome is null or genome_no is not null
group by staged.member, genome_no, protein_key;

drop table staged_accessions;
