-- One row per genome of the release, or of the clade if there is one.
create or replace temp table clade_genomes as
select genome_no, genome
from _genomes_at(_pinned_day())
where getvariable('clade') is null or taxon in (from clade(getvariable('clade')))
