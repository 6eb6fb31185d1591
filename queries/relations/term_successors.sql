-- One row per merged or replaced GO id that leads to a live term.
select
    _go_id(term_no) as term,  -- The former id
    _go_id(successor_no) as successor  -- The live term at the end of alt_id and replaced_by
from _successors_at(as_of)
where term_no <> successor_no
