-- One row per loaded release, over all time.
select
    source,  -- go, goa, groups, group-terms, taxonomy, constraints or accessions
    release as date,  -- The release's date
    rows_read,  -- Data rows in its files: the sum of the next four
    rows_kept,  -- Rows stored
    rows_duplicate,  -- Rows that repeat another
    rows_filtered,  -- Rows left out on purpose, such as those outside the taxon scope
    rows_rejected,  -- Malformed rows, listed in rejected_rows
    origin,  -- The tool or database that made groups, or the tool that made annotations
    profile,  -- For groups: the widest profile that the files allow
    simulated,  -- True for simulated data
    line  -- For annotations and group terms: the series of releases that it belongs to
from store.releases
where _is_chosen(line)
order by source, line, release
