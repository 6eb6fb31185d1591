-- One row per source that has a release in force.
with chosen(source, asked, release) as (
    select 'go', _go_day(as_of), _go_release(as_of)
    union all select 'goa', as_of::date, _latest_release('goa', as_of)
    union all select 'groups', _groups_day(as_of), _groups_release(as_of)
    union all select 'group-terms', as_of::date, _group_terms_release(as_of)
    union all select 'taxonomy', as_of::date, _taxonomy_release(as_of)
    union all select 'accessions', as_of::date, _latest_release('accessions', as_of)
)
select
    source,
    release as date,  -- The release's date
    release > asked as stands_in,  -- True if no release is that early, so the earliest is used
    profile,
    simulated
from chosen
join store.releases using (source, release)
order by source
