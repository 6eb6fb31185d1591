-- One row per release whose counts do not add up, or differ from what is stored.
with stored as (
    select 'goa' as source, release, sum(n) as kept
    from (select valid_from, valid_to, count(*) as n from store.annotations group by all)
    right join (select release from store.releases where source = 'goa')
        on _covers(valid_from, valid_to, release)
    group by release
    union all
    select 'go', release, count(term_no)
    from store.terms
    right join (select release from store.releases where source = 'go') on _covers(valid_from, valid_to, release)
    group by release
    union all
    select 'accessions', release, count(secondary_key)
    from store.secondary_accessions
    right join (select release from store.releases where source = 'accessions')
        on _covers(valid_from, valid_to, release)
    group by release
),
rejected as (select source, release, count(*) as listed from store.rejected_rows group by all)
select source || ' ' || release || case
    when count(*) over (partition by source, release) > 1 then ' is recorded twice'
    when rows_read <> rows_kept + rows_duplicate + rows_filtered + rows_rejected
        then ': read is not kept + duplicate + filtered + rejected'
    when rows_rejected <> coalesce(listed, 0) then ': rejected_rows does not list every rejected row'
    when stored.source is not null and rows_kept <> coalesce(kept, 0)
        then ': ' || rows_kept || ' rows were kept, but ' || coalesce(kept, 0) || ' are stored'
    when (source, release) not in (select (f.source, f.release) from store.release_files f)
        then ' records no files'
end as fault
from store.releases
left join stored using (source, release)
left join rejected using (source, release)
qualify fault is not null
