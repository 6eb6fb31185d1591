-- One row per run and prediction, for its 5,000 best new terms. `predict` gives all.
select
    run, group_id,
    term,  -- GO id
    name,  -- The term's name
    aspect,
    score,  -- The model's score, from 0 to 1
    precision  -- Estimated share of such predictions that are right
from store.top_predictions
join store.runs using (run)
join store.snapshot_terms using (snapshot, term)
