-- Delete the answers that no one can ask for again.
delete from store.answers
where definitions <> $definitions
    or not list_has_all((select list(loaded_at) from store.releases), loads)
