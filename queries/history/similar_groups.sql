-- The few group ids closest to a misspelt one.
select group_id from groups
order by jaro_winkler_similarity(lower(group_id), lower($id)) desc, group_id
limit 5
