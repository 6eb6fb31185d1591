-- One row per finished study.
select
    study,  -- The study's name
    kind,  -- growth, annotations, genomes, clades, open-world or strains
    snapshot,  -- The stored snapshot that it started from, if any
    trees,  -- Trees in each forest
    n_cells,  -- Distinct forests
    seconds,  -- Time taken to fit and score them, shared ones included
    simulated,  -- True for simulated data
    content_hash,  -- The snapshot's; for growth, that of the last year's
    options,  -- Its settings and source releases, as JSON
    software,  -- The versions that made it
    created_at  -- In UTC
from store.studies
join (
    select study, count(cell) as n_cells, coalesce(sum(seconds), 0) as seconds
    from (select distinct study, cell from store.study_points)
    left join store.cells using (cell)
    group by study
) using (study)
order by created_at, study
