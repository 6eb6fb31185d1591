-- One row per release: the annotations that it added and those that it withdrew.
-- An edited row counts as one of each.
-- chart: bar
-- $evidence = '%': a pattern for the evidence codes to count, such as IEA
with history as (select valid_from, valid_to from annotation_history where evidence ilike $evidence)
select date, coalesce(added, 0) as added, coalesce(withdrawn, 0) as withdrawn
from releases
left join (select valid_from as date, count(*) as added from history group by all) using (date)
left join (select valid_to as date, count(*) as withdrawn from history group by all) using (date)
where source = 'goa'
order by date
