-- One row per unsettled protein. Of several symbols, names or types, the first that is not empty.
select
    protein_key,
    min(protein) as protein,
    min(nullif(symbol, '')) as symbol,
    min(nullif(name, '')) as name,
    min(nullif(object_type, '')) as object_type
from staged_proteins
semi join unsettled_proteins using (protein_key)
group by protein_key
