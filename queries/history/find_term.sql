-- One row per term that has, or once had, this id or name, with the live term that it leads to now.
with found as (
    select term_no from store.terms where term_no = _term_no($text)
    union select term_no from store.terms where _term_no($text) is null and lower(name) = lower(trim($text))
    union select term_no from store.term_successors where term_no = _term_no($text)
    union select term_no from store.cited_terms where term_no = _term_no($text)
)
select term_no, successor_no, _is_root(successor_no) as is_root
from found
left join _successors_at(_pinned_day()) using (term_no)
-- An obsolete term may have left its name to a live one.
qualify successor_no is not null or count(successor_no) over () = 0
order by term_no
