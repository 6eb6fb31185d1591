-- One row per conclusion that a study drew from its scores.
select
    study,
    finding,  -- What was asked, such as enough genomes
    arm,
    value,  -- The answer as a number
    sentence,  -- The answer in words
    genomes  -- For enough genomes: the set that suffices
from store.study_findings
order by study, position
