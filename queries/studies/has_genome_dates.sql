-- One row: whether any genome has a date of its own, rather than that of a groups release.
select count(first_released) > 0 from _genomes_at(_pinned_day())
