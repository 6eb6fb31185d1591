-- One row per cell among $cells that is already stored.
select cell, n_groups, n_terms, seconds from store.cells where cell in (select unnest($cells))
