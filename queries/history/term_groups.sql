-- One row per group that has the one term in `labels`, the most votes first.
create temp table term_groups as
select group_id, _go_id(term_no) as term, votes, voters, given
from _group_terms_at(_pinned_day())
join _groups_at(_pinned_day()) using (group_no)
where term_no = getvariable('labels')[1]
order by votes desc nulls last, group_no
