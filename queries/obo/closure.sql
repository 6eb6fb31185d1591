-- One row per live term and ancestor, itself included.
with recursive closure(term_no, ancestor_no) as (
    select term_no, term_no from staged_terms where not obsolete
    union
    select closure.term_no, parent_no
    from closure
    join staged_term_parents on staged_term_parents.term_no = closure.ancestor_no
)
select term_no, ancestor_no from closure
