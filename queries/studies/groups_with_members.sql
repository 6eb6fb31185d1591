-- One row per group with a member in one of $genomes.
select group_id
from _groups_at(_pinned_day())
semi join (
    from _presence_at(_pinned_day())
    semi join (
        from _genomes_at(_pinned_day()) where genome in (select unnest($genomes::varchar[]))
    ) using (genome_no)
    where kinship = 1
) using (group_no)
