-- One row per chosen group and term from the user's query, resolved and propagated.
select distinct group_no, label_no as term_no
from (select group_id, _term_no(term) as term_no from asked)
join chosen_groups using (group_id)
join _successors_at(_pinned_day()) using (term_no)
join _implied_at(_pinned_day()) implied on implied.term_no = successor_no
