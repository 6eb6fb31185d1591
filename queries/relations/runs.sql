-- One row per run. Its scores are out of bag, or cross-validated if it has folds.
select
    run,  -- The run's name
    snapshot,  -- The snapshot that it was trained on
    model,  -- forest or best
    trees,  -- Trees in the forest
    seed,  -- The random seed
    folds,  -- Folds of cross-validation; null for out-of-bag scores
    n_groups,  -- Training rows
    n_genomes,  -- Genomes in the profiles
    n_terms,  -- Terms to predict
    n_unscored,  -- Rows that no tree left out, and that the metrics therefore omit
    mean_auprc,  -- Mean over terms of the step-wise average precision
    pooled_auprc,  -- The same measure over all groups and terms at once
    mean_prevalence,  -- The mean AUPRC that guessing would get
    mean_auprc_interpolated,  -- By CLUS's interpolated area
    pooled_auprc_interpolated,  -- By CLUS's interpolated area
    seconds,  -- Time taken to fit and score
    content_hash,  -- The snapshot's
    software,  -- The versions that made it, as JSON
    created_at  -- In UTC
from store.runs
order by created_at, run
