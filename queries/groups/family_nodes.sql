-- One row per element of the families that hold a member, parents before their children.
select root, parent - root as parent, is_duplication, genome_no, groups
from staged_nodes
semi join group_roots using (root)
left join numbered_genes using (gene_id)
order by node
