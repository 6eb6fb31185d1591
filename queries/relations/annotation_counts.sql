-- One row per annotation release, dimension and value, over all time. Counted during the load.
select
    release as date,  -- The release's date
    dimension,  -- evidence_class, evidence, iea_source, unknown_reference, assigned_by or taxon
    value,  -- The dimension's value
    annotations,  -- Distinct annotations, of any evidence
    line
from store.annotation_counts
where _is_chosen(line)
