-- One row per reference to a gene that the OrthoXML file does not declare.
select line, gene_id from staged_nodes anti join genes using (gene_id)
where gene_id is not null
order by node
