-- One row: how many of the user's labels name no group of the release, and how many no live term.
select
    count(*) filter (not exists (from groups where groups.group_id = asked.group_id)),
    count(*) filter (not exists (from _successors_at(_pinned_day()) where term_no = _term_no(term)))
from asked
