-- One row: the accounts of the release being loaded.
select rows_read, rows_kept, rows_duplicate, rows_filtered, rows_rejected
from store.releases
where source = getvariable('source') and release = getvariable('release')
