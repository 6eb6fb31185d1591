-- An even sample of the proteins of the stored annotations, to cut ranges of equal size.
select protein_key from store.annotations
where _covers(valid_from, valid_to, getvariable('release')) and rowid % $every = 0
