-- One row per run, the latest first.
select
    run, model, trees,
    if(folds is null, 'out of bag', folds || ' folds') as scored,
    r.n_groups as groups, r.n_genomes as genomes, r.n_terms as terms,
    mean_auprc, mean_prevalence, pooled_auprc
from runs r
order by created_at desc, run
