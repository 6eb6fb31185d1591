-- One row per study, in the order of the paper's figures.
select study, kind, snapshot, trees, simulated
from studies
order by
    list_position(['growth', 'annotations', 'genomes', 'clades', 'open-world', 'strains'], kind),
    study
