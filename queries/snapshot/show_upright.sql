-- One row per fact about one snapshot, for reading on a screen.
with chosen as (from snapshots where snapshot = $name),
facts as (
    select 1 as part, key as property, value ->> '$' as value
    from (select to_json(c) as fields from (select * exclude (spec, releases) from chosen) c), json_each(fields)
    union all
    select 2, '--' || replace(key, '_', '-'), value ->> '$' from chosen, json_each(spec)
    union all
    select 3, key || ' release', (value ->> 'date') || if((value ->> 'stands_in')::boolean, ' (stands in)', '')
    from chosen, json_each(releases)
)
select property, value from facts order by part, property <> 'snapshot', property
