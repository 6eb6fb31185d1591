-- One row per annotation in a range of proteins that stands on the release's day.
select protein_key, term_no, support_no, taxon, rowid as row_id, valid_from, valid_to
from store.annotations
where _covers(valid_from, valid_to, getvariable('release')) and {within}
