-- One row: in how many rows a staged per-release table differs from the stored one.
with staged as ({staged}
),
stored as (select * exclude (release) from store.{table} where release = getvariable('release'))
select count(*) from ((from staged except all from stored) union all (from stored except all from staged))
