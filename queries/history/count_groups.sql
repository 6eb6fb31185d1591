-- One row per term that a group has at the pinned day: how many do.
select _pinned_day() as date, term_no, count(*) as groups
from _group_terms_at(_pinned_day())
group by term_no
