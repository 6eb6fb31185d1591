-- One row per term of the latest run, by how far its AUPRC exceeds guessing.
-- $run = '%': a pattern for the run's name
-- look up: run
-- $top = 20: keep this many
select run, term, name, n_groups, prevalence, auprc
from term_scores
where run = (select arg_max(run, created_at) from runs where run like $run)
order by auprc - prevalence desc nulls last, term
limit $top::integer
