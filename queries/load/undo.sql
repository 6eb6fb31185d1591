-- The changes that take a release back: remove the facts it opened, add those it closed.
select {columns}, rowid as row_id, valid_from, valid_to
from store.{table}
where valid_from = getvariable('release')
union all
select {columns}, null, null, null
from store.{table}
where valid_to = getvariable('release')
