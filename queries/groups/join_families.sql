-- One row per gene of the OrthoXML file, with the groups that it is a member of.
create temp table numbered_genes as
select gene_id, placed.genome_no, list(group_no) filter (group_no is not null) as groups
from (select gene_id, protein, genome_no from genes join numbered_genomes using (genome)) placed
left join member_names on name = protein and member_names.genome_no = placed.genome_no
group by gene_id, placed.genome_no;

-- One row per group and family that holds one of its members.
create temp table group_roots as
select group_no, root, count(*) as members
from (select root, unnest(groups) as group_no from staged_nodes join numbered_genes using (gene_id))
group by group_no, root;

insert into staged_families
select group_id, family, members
from group_roots
join numbered_groups using (group_no)
join families using (root);
