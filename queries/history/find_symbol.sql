-- One row per protein that ever had this symbol, or this id in another letter case.
select distinct protein from store.proteins
where lower(symbol) = lower($text) or lower(protein) = lower($text)
order by protein
limit 50
