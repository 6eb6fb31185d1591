-- One row per line and annotation in the evidence set.
select
    protein, term, aspect, negated, relation, evidence, evidence_class, iea_source, reference,
    with_from, assigned_by, taxon, interacting_taxon, extension, isoform, date, line
from _annotations_at(as_of) a
semi join _selected_at(as_of) s
    on a.protein_key = s.protein_key and a.term_no = s.term_no
    and a.support_no = s.support_no and a.stored_taxon = s.taxon
