-- One row per group and genome that holds a member, as its place in a matrix of $width columns.
select distinct group_no::bigint * $width + genome_no as cell
from staged_members
join numbered_groups using (group_id)
join numbered_genomes using (genome)
order by cell
