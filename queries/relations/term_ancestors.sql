-- One row per term and ancestor over is_a and part_of, inside one aspect.
select
    _go_id(term_no) as term,  -- GO id
    _go_id(ancestor_no) as ancestor  -- Includes the root, but not the term itself
from _ancestors_at(as_of)
where term_no <> ancestor_no
