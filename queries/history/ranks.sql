-- One row per rank of the taxonomy.
select distinct rank from _taxa_at(_pinned_day()) where rank is not null order by rank
