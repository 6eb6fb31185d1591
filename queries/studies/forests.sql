-- One row per forest of one study, with its mean score on one term set.
select arm, selection, n_genomes, n_strains, repeat, mean_auprc, genomes
from study_cells
join (
    select position, avg(auprc) as mean_auprc
    from study_scores
    where study = $study and term_set = $term_set
    group by position
) using (position)
where study = $study
order by position
