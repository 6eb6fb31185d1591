-- Forget the staged groups with these ids.
delete from staged_members where group_id in (select unnest($ids::varchar[]))
