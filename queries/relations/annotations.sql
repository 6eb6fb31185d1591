-- One row per distinct annotation and line.
select
    protein,  -- UniProt accession, or DB:id for another object
    term,  -- GO id, as published
    aspect,  -- P (process), F (function) or C (component)
    negated,  -- True for a NOT row
    relation,  -- Qualifier such as contributes_to; null for the aspect's default
    evidence,  -- GO evidence code
    evidence_class,  -- experimental, other curated, electronic or no data
    iea_source,  -- Pipeline behind an IEA row, such as interpro; unknown if none fits
    reference,  -- References, separated by pipes
    with_from,  -- The GAF's with/from column
    assigned_by,  -- Database that made the annotation
    taxon,  -- NCBI taxon id
    interacting_taxon,  -- Second taxon of a pair
    extension,  -- Annotation extension
    isoform,  -- Gene product form
    date,  -- Latest GAF date of a curated row; null for IEA
    line  -- The publisher's series of releases that holds it
from _annotations_at(as_of)
