-- One row per stored prediction of a run, the surest first.
select group_id as "group", term, name, aspect, score, precision
from top_predictions
where run = $run
order by precision desc nulls last, score desc, group_id, term
