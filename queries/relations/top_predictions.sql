-- One row per run and prediction, for its 5,000 most informative new terms. `predict` gives all.
select
    run, group_id,
    term,  -- GO id
    name,  -- The term's name
    aspect,
    score,  -- The model's score, from 0 to 1
    precision,  -- Estimated share of such predictions that are right
    bits  -- The information that the term adds to those that the group has
from store.top_predictions
join store.runs using (run)
join store.snapshot_terms using (snapshot, term)
