-- One row per chosen group and term, as in `group_terms`, for one range of groups.
select group_no, term_no
from _labels_at(_pinned_day())
semi join chosen_groups using (group_no)
where group_no between getvariable('low') and getvariable('high')
