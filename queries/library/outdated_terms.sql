-- One row per cited GO id that is merged, obsolete or unknown, with what stands for it.
-- $least = 1: leave out the ids with fewer annotations
select term, name, successor, count(*) as annotations
from (select distinct * exclude (line, date) from annotations)
left join terms using (term)
left join term_successors using (term)
where obsolete is not false
group by term, name, successor
having annotations >= $least::integer
order by annotations desc, term
