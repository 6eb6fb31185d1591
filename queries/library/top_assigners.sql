-- One row per database that makes annotations, the most productive first.
-- $top = 20: keep this many
select
    assigned_by,
    count(*) as annotations,
    count(*) filter (evidence_class = 'experimental') as experimental,
    count(distinct protein) as proteins
from (select distinct * exclude (line, date) from annotations)
group by assigned_by
order by annotations desc, assigned_by
limit $top::integer
