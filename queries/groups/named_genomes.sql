-- One row per genome that a staged group is present in.
select distinct genome from staged_members where genome is not null
