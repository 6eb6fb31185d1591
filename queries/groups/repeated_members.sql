-- One row: how many staged members repeat another.
select count(*) - count(distinct (group_id, genome, member)) from staged_members
