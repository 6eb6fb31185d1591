-- One row per protein or other object that has an annotation.
select
    protein,
    symbol,  -- Gene symbol; the alphabetically first where a release gives several
    name,  -- Protein name, chosen likewise
    object_type,  -- protein, gene, protein_complex and so on, chosen likewise
    protein_key > 0 as is_uniprot  -- False for complexes, RNAs and other databases' objects
from _proteins_at(as_of)
