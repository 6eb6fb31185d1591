-- One row: the groups release that staged terms apply to, how many groups they name, how many of
-- those it holds, and a few ids from each side.
with named as (select distinct group_id from staged_terms),
held as (select group_id from _groups_at(getvariable('release')))
select
    _groups_release(getvariable('release')),
    (select count(*) from named),
    (select count(*) from named semi join held using (group_id)),
    (select min(group_id, 3) from named),
    (select min(group_id, 3) from held)
