-- One row per run. A group is scored by a model that saw no group with its profile.
select
    run,  -- The run's name
    snapshot,  -- The snapshot that it was trained on
    model,  -- forest, best, or the class of a user's estimator
    estimator,  -- That estimator's settings
    trees,  -- Trees in the forest
    seed,  -- The random seed
    folds,  -- Folds of cross-validation; null for out-of-bag scores
    n_groups,  -- Training rows
    n_genomes,  -- Genomes in the profiles
    n_terms,  -- Terms to predict
    n_unscored,  -- Rows that no tree left out, and that the metrics therefore omit
    mean_auprc,  -- Mean over terms of the step-wise average precision
    pooled_auprc,  -- The same measure over all groups and terms at once
    paper_auprc,  -- The mean AUPRC plainly out of bag, which identical profiles flatter. Null in a run of format 1, whose other scores are of that kind
    mean_prevalence,  -- The mean AUPRC that guessing would get
    mean_auprc_interpolated,  -- By CLUS's interpolated area
    pooled_auprc_interpolated,  -- By CLUS's interpolated area
    teacher,  -- The earlier state from which the precision of new terms was learnt
    seconds,  -- Time taken to fit and score
    content_hash,  -- The snapshot's
    software,  -- The versions that made it, as JSON
    created_at  -- In UTC
from store.runs
order by created_at, run
