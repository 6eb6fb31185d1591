-- One row per term that a group has, with the number of groups that do.
select
    _go_id(term_no) as term,  -- GO id
    name,  -- The term's name
    aspect,
    count(*) as groups  -- Groups that have the term, after the vote
from _group_terms_at(as_of)
join _terms_at(as_of) using (term_no)
group by term_no, name, aspect
