-- Finding the term, group or protein that a user names.

-- name: term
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

-- name: similar_terms
-- The few term names closest to a misspelt one.
select name from terms where name is not null
order by jaro_winkler_similarity(lower(name), lower($text)) desc, name
limit 5

-- name: groups_release
-- One row: the release of groups in force, or null.
select _groups_release(_pinned_day())

-- name: group
-- The number of the group with this id in the pinned release, if there is one.
select group_no from _groups_at(_pinned_day()) where group_id = $id

-- name: similar_groups
-- The few group ids closest to a misspelt one.
select group_id from groups
order by jaro_winkler_similarity(lower(group_id), lower($id)) desc, group_id
limit 5

-- name: symbol
-- One row per protein that ever had this symbol, or this id in another letter case.
select distinct protein from store.proteins
where lower(symbol) = lower($text) or lower(protein) = lower($text)
order by protein
limit 50
