-- One row per pair of a NOT annotation and a positive one that it cancels, in the evidence set.
with selected as not materialized (from _selected_at(as_of))
select
    _protein_name(protein_key) as protein,
    _go_id(claim.cited_no) as term,  -- GO id of the cancelled row, as published
    claimed.evidence,
    claimed.reference,
    claimed.assigned_by,
    _go_id(denial.cited_no) as not_term,  -- GO id of the NOT row: the same term, or one above it
    denying.evidence as not_evidence,  -- Evidence code of the NOT row
    denying.reference as not_reference,  -- References of the NOT row
    denying.assigned_by as not_assigned_by  -- Database that made the NOT row
from _resolved_of('selected', as_of) claim
join _denied_of('selected', as_of) denial using (protein_key, term_no)
join store.supports claimed on claimed.support_no = claim.support_no
join store.supports denying on denying.support_no = denial.support_no
where not claim.negated
