-- One row per term, by the groups that it gained since a year.
-- $since = 0: a year; the first release from then on is the baseline, once every line has begun
-- $top = 20: keep this many
select term, now.name, coalesce(earlier.groups, 0) as groups_then, now.groups as groups_now, groups_now - groups_then as gain
from term_counts now
left join term_counts_at((
    select greatest(min(date) filter (year(date) >= $since::integer), max(began))
    from (select date, min(date) over (partition by source, line) as began from releases where line is not null)
)) earlier using (term)
order by gain desc, term
limit $top::integer
