-- One row per GO term, obsolete ones included.
select
    _go_id(term_no) as term,  -- GO id
    name,  -- The term's name
    aspect,
    obsolete,  -- True if the term is no longer in use
    coalesce(string_split(subsets, ' '), []) as subsets  -- GO subsets that hold it, such as gosubset_prok
from _terms_at(as_of)
