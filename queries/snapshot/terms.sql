-- One row per chosen term, in the order of their ids.
select _go_id(term_no) as term, name, aspect
from _terms_at(_pinned_day())
where term_no in (select unnest($terms))
order by term_no
