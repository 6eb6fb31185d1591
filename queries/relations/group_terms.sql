-- One row per group and term, after the vote.
select
    group_id,
    _go_id(term_no) as term,  -- GO id of a live term, never a root
    votes,  -- Members that have the term; null if it was only loaded for the group
    voters,  -- The vote's denominator; null likewise
    given  -- True if the term follows from terms loaded for the group
from _group_terms_at(as_of)
join _groups_at(as_of) using (group_no)
