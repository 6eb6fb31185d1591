-- Stage each family of an OrthoXML file as a group, with all its genes as members.
insert into staged_members
select line, family, genome, protein
from (select line, root, gene_id from staged_nodes)
join families using (root)
join genes using (gene_id);

insert into staged_families select family, family, 1 from families;
