-- One row per id that an OrthoXML file gives to two genes or to two families, for the first few.
select 'genes', gene_id from genes group by gene_id having count(*) > 1
union all
select 'families', family from staged_nodes where family is not null group by family having count(*) > 1
order by 1, 2
limit 3
