-- One row per live term that the user's query names, by its own id or a former one.
select distinct successor_no as term_no
from (select _term_no(term) as term_no from asked)
join _successors_at(_pinned_day()) using (term_no)
