-- One row per group that has a term, with its vote.
-- $term: a GO id
select group_id, votes, voters, given
from group_terms
where term = upper($term)
order by votes desc nulls last, group_id
