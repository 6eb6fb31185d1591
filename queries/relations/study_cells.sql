-- One row per study and point of its grid: one forest.
select
    study,
    position,  -- Its place in the study's grid
    arm,  -- The design, condition, clade or list that it belongs to
    selection,  -- How its genomes were chosen: all, diverse, random, clade, list or year
    n_genomes,  -- Genomes in the profiles
    n_strains,  -- Of those, strains that the strains study added
    fraction,  -- Share of the annotations kept, where they were thinned
    genome_year,  -- The year of its genomes, in the growth study
    annotation_year,  -- The year of its annotations, in the growth study
    repeat,  -- Counts random choices of genomes from 0
    coalesce(n_groups, 0) as n_groups,  -- Training rows
    coalesce(n_terms, 0) as n_terms,  -- Terms on enough groups to be trained
    seconds,  -- Time taken to fit and score
    genomes,  -- The genomes in the profiles
    cell  -- Digest of the forest's data and settings; null if no term could be trained
from store.study_points
left join store.cells using (cell)
order by study, position
