-- One row per year: the genomes first released in it, and the running total.
-- chart: line
-- $since = 0: the first year to show
select year(first_released) as year, count(*) as new, sum(count(*)) over (order by year)::bigint as total
from genomes
where first_released is not null
group by year
qualify year >= $since::integer
order by year
