-- One row per edge of the ontology above the chosen terms.
select distinct _go_id(term_no) as term, _go_id(parent_no) as parent
from _parents_at(_pinned_day())
where term_no in (
    select ancestor_no from _ancestors_at(_pinned_day()) where term_no in (select unnest($terms))
)
order by term, parent
