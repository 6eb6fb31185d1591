-- One row per id among $terms that leads to a live term of the pinned ontology, roots aside.
select given, _go_id(successor_no) as term
from (select unnest($terms::varchar[]) as given)
join _successors_at(_pinned_day()) on term_no = _term_no(given)
where not _is_root(successor_no)
order by given
