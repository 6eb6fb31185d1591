-- One row per edge that propagation follows.
select
    _go_id(term_no) as term,  -- GO id
    _go_id(parent_no) as parent,  -- GO id of the parent
    relation  -- is_a or part_of
from _parents_at(as_of)
