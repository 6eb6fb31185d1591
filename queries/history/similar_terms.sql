-- The few term names closest to a misspelt one.
select name from terms where name is not null
order by jaro_winkler_similarity(lower(name), lower($text)) desc, name
limit 5
