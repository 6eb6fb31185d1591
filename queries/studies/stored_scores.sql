-- One row per stored cell among $cells and term.
select cell, term, prevalence, auprc from store.cell_scores where cell in (select unnest($cells))
