-- One row per source and line that has a release in force.
select
    source,
    release as date,  -- The release's date
    stands_in,  -- True if no release is that early, so the earliest is used
    profile,
    simulated,
    line
from _releases_used_at(as_of)
where not (source in ('accessions', 'constraints') and stands_in)  -- These need not be of the day.
order by source, line
