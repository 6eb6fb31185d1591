-- The few scientific names closest to a misspelt one.
select name from taxa order by jaro_winkler_similarity(lower(name), lower($text)) desc, name limit 5
