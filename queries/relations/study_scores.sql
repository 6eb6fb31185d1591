-- One row per study, point of its grid, term set and term.
select
    study,
    position,
    arm,
    selection,
    n_genomes,
    n_strains,
    fraction,
    genome_year,
    annotation_year,
    repeat,
    term_set,  -- snapshot, frequent, always, latest, prokaryotic or listed
    term,  -- GO id
    prevalence is not null as trainable,  -- False if the term is on too few groups at this point
    coalesce(prevalence, 0) as prevalence,  -- The AUPRC of guessing; 0 if not trainable
    coalesce(auprc, 0) as auprc  -- Out-of-bag average precision; 0 if not trainable
from store.study_points
join (select study, term_set, unnest(terms) as term from store.study_term_sets) using (study)
left join store.cell_scores using (cell, term)
