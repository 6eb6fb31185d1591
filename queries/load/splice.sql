-- Apply `changes` over [release, following release), keeping intervals as long as they can be.
-- Rows are deleted and written anew, never updated, so that closed intervals end up together and
-- scans of the current state can skip them.
create or replace temp table adjoining as
select rowid as row_id, *
from (select rowid, * from store.{table} where {within}) stored
semi join (from changes where row_id is null) added on {same_fact}
where valid_to = getvariable('release') or valid_from = getvariable('following');

delete from store.{table}
where {within}
    and rowid in (select row_id from changes where row_id is not null union all select row_id from adjoining);

insert into store.{table}
with added as (from changes where row_id is null),
pieces as (
    select {columns}, valid_from, getvariable('release') as valid_to
    from changes
    where valid_from < getvariable('release')
    union all
    select {columns}, getvariable('following'), valid_to
    from changes
    where row_id is not null and coalesce(valid_to, 'infinity') > getvariable('following')
    union all
    select
        added.* exclude (row_id, valid_from, valid_to),
        coalesce(stored.since, getvariable('release')),
        if(stored.goes_on, stored.until, getvariable('following'))
    from added
    left join (
        select
            {columns},
            min(valid_from) filter (valid_to = getvariable('release')) as since,
            bool_or(valid_from = getvariable('following')) as goes_on,
            max(valid_to) filter (valid_from = getvariable('following')) as until
        from adjoining
        group by {columns}
    ) stored on {same_fact}
)
from pieces
order by valid_to is null, {first_column};
