-- One row per term set, setting and term of one study: the mean over repeats.
select term_set, arm, n_genomes, n_strains, genome_year, term, avg(auprc) as auprc
from study_scores
where study = $study and arm <> 'crossed'
group by all
order by all
