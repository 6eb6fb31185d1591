-- One row per family of an OrthoXML file. One without an id is named after its first protein.
create temp table families as
select root, coalesce(min(family), min(protein)) as family
from staged_nodes
left join genes using (gene_id)
group by root
having count(protein) > 0
