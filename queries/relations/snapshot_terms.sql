-- One row per snapshot and term.
select
    snapshot,
    term,  -- GO id
    name,  -- The term's name
    aspect,
    n_groups  -- Groups that have the term
from store.snapshot_terms
