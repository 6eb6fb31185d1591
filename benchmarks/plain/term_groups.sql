-- One row per group that has a term.
select group_id from elected($release) where term = $term order by group_id
