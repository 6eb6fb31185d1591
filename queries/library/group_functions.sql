-- One row per most specific term of a group: those with none of its other terms below them.
-- $group: a group's id or name, or a member
-- look up: group
with own as materialized (from group_terms where group_id = $group)
select term, name, aspect, votes, voters
from own
join terms using (term)
where term not in (select ancestor from term_ancestors semi join own using (term))
order by aspect, term
