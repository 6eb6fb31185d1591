-- The stored answer with this key, if there is one.
select answer from store.answers where key = $key
