-- One row per constraint that GO puts on a term and its descendants.
select
    _go_id(term_no) as term,  -- GO id, as published
    if(is_only, 'only in', 'never in') as relation,  -- only in, or never in
    taxa  -- The clades: one taxon id, or those of a union
from _constraints_at(as_of)
