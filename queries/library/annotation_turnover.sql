-- One row per release: the annotations that it added and those that it withdrew from its line.
-- An edited row counts as one of each.
-- chart: bar
-- $evidence = '%': a pattern for the evidence codes to count, such as IEA
with history as (select line, valid_from, valid_to from annotation_history where evidence ilike $evidence)
select date, coalesce(added, 0) as added, coalesce(withdrawn, 0) as withdrawn, line
from releases
left join (select line, valid_from as date, count(*) as added from history group by all) using (line, date)
left join (select line, valid_to as date, count(*) as withdrawn from history group by all) using (line, date)
where source = 'goa'
order by date, line
