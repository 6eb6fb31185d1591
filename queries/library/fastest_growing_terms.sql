-- One row per term, by the groups that it gained since a year.
-- $since = 0: a year; the first release from then on is the baseline
-- $top = 20: keep this many
select term, now.name, coalesce(earlier.groups, 0) as groups_then, now.groups as groups_now, groups_now - groups_then as gain
from term_counts now
left join term_counts_at((
    select min(date) from releases where source in ('goa', 'group-terms') and year(date) >= $since::integer
)) earlier using (term)
order by gain desc, term
limit $top::integer
