-- One row per protein and term, after evidence, term resolution, NOT and propagation.
select
    protein,
    _go_id(term_no) as term  -- GO id of a live term, never a root
from _protein_terms_at(as_of)
join _proteins_at(as_of) using (protein_key)
