-- One row per genome of the pinned groups release.
select genome, first_released from genomes order by genome
