-- One row per run and term.
select
    run,
    term,  -- GO id
    name,  -- The term's name
    aspect,
    t.n_groups,  -- Groups that have the term
    prevalence,  -- Their share of the training rows: the AUPRC of guessing
    auprc,  -- Step-wise average precision; null if no scored row has the term
    auprc_low,  -- The lower end of its 95% interval, which is wide for a rare term
    auprc_high,  -- The upper end
    term_scores.paper_auprc,  -- Plainly out of bag
    auprc_interpolated  -- CLUS's interpolated area
from store.term_scores
join store.runs using (run)
join store.snapshot_terms t using (snapshot, term)
