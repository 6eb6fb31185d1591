-- One row per run with folds and threshold: how its estimated precision held up in cross-validation.
select
    run,
    threshold,  -- The value of --min-precision
    n_predictions,  -- Most specific terms that met it, with all of a held-out group's labels hidden
    precision,  -- The share of them that the group really has
    testable  -- False under 100 predictions
from store.run_calibration
order by run, threshold
