-- One row per curve to draw: the pooled one, and the terms at three ranks of AUPRC.
with ranked as (
    select term, name, auprc, row_number() over (order by auprc desc, term) as rank, count(*) over () as terms
    from term_scores
    where run = $run and auprc is not null
),
chosen as (
    select null as term, 'All terms pooled' as role, null as name, pooled_auprc as auprc, 0 as rank
    from runs where run = $run
    union all
    select term, role, name, auprc, rank
    from ranked
    join (values ('Best', 0), ('Upper quartile', 0.25), ('Median', 0.5)) roles(role, share)
        on rank = 1 + floor(share * terms)
)
select role, coalesce(name, chosen.term) as name, auprc, recall, precision
from chosen
join run_curves c on c.run = $run and c.term is not distinct from chosen.term
order by rank, role
