-- One row per species of an OrthoXML file whose proteins all have OMA ids of one code.
select species, min(left(protein, 5))
from staged_genes
group by species
having bool_and(regexp_full_match(protein, $oma_id)) and count(distinct left(protein, 5)) = 1
