-- One row per study, term set and setting: the mean over terms, then over repeats.
with forests as (
    select
        study, term_set, position, arm, selection, n_genomes, n_strains, fraction, genome_year,
        annotation_year, count(*) as n_terms, count_if(trainable) as n_trainable,
        avg(auprc) as score, avg(prevalence) as prevalence
    from study_scores
    group by all
),
settings as (
    select
        study, term_set, arm, selection, n_genomes, n_strains, fraction, genome_year,
        annotation_year, n_terms, n_trainable, min(position) as first_position, count(*) as repeats,
        avg(score) as mean_auprc, avg(prevalence) as mean_prevalence,
        stddev_samp(score) / sqrt(count(*)) as standard_error
    from forests
    group by all
),
margins as (
    -- Student's t for 95%: tabled up to 9 degrees of freedom, then by its series in 1 / df.
    select *, standard_error * coalesce(
        [null, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262][repeats],
        1.96 + 2.372 / (repeats - 1) + 3.1 / pow(repeats - 1, 2)
    ) as margin
    from settings
)
select
    study,
    term_set,
    arm,
    selection,
    n_genomes,
    n_strains,
    fraction,
    genome_year,
    annotation_year,
    n_terms,  -- Terms in the set
    n_trainable::integer as n_trainable,  -- Those on enough groups; the others score 0
    repeats,  -- Forests behind the mean
    mean_auprc,  -- Mean over the set's terms and the repeats
    mean_auprc - margin as low,  -- Lower end of its 95% interval over repeats; null without repeats
    mean_auprc + margin as high,  -- Upper end of that interval
    mean_prevalence  -- The mean AUPRC that guessing would get
from margins
join (select study, term_set, position as set_position from store.study_term_sets) using (study, term_set)
order by study, set_position, first_position
