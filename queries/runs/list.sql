-- One row per run, in brief.
select
    run, snapshot, model, trees, seed, folds, n_groups, n_genomes, n_terms, mean_auprc,
    pooled_auprc, mean_prevalence, simulated
from runs
join (select snapshot, simulated from snapshots) using (snapshot)
order by created_at
