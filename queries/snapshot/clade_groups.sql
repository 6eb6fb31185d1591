-- One row per group of the release, or per group with a member in the clade if there is one.
create or replace temp table chosen_groups as
select group_no, group_id, family from _groups_at(_pinned_day()) where getvariable('clade') is null
union all
select group_no, group_id, family
from _groups_at(_pinned_day())
semi join (
    from _presence_at(_pinned_day()) semi join clade_genomes using (genome_no) where kinship = 1
) using (group_no)
where getvariable('clade') is not null
