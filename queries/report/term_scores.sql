-- One row per scored term of a run, the best first.
select term, name, aspect, n_groups as groups, prevalence, auprc
from term_scores
where run = $run and auprc is not null
order by auprc desc, term
