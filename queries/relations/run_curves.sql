-- One row per run and term: its precision-recall curve, thinned for plotting.
select
    run,
    term,  -- GO id; null for the curve pooled over all terms
    recall,  -- Recall at each point
    precision  -- Precision at each point
from store.run_curves
