-- One row per protein and term, after evidence, term resolution, NOT and propagation.
select
    protein,
    _go_id(label_no) as term  -- GO id of a live term, never a root
from _positive_at(as_of)
join _proteins_at(as_of) using (protein_key)
join _implied_at(as_of) using (term_no)
group by protein, label_no
