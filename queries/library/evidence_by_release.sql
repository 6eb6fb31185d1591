-- One row per release and evidence code: its annotations.
-- chart: line
-- $top = 6: keep this many codes, the commonest over all releases
with counts as (select line, date, value as evidence, annotations from annotation_counts where dimension = 'evidence'),
commonest as (
    select evidence from counts group by evidence order by sum(annotations) desc, evidence limit $top::integer
)
select date, evidence, coalesce(annotations, 0) as annotations, line
from (select line, date from releases where source = 'goa')
cross join commonest
left join counts using (line, date, evidence)
order by date, line, evidence
