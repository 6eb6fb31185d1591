-- Step 1 of labelling, for an evidence set that a user defines by a condition on `annotations`.
create or replace temp macro _evidence_at(as_of) as table
select protein_key, term_no, support_no, stored_taxon as taxon, negated
from _annotations_at(as_of)
where {condition}
