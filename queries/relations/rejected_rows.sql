-- One row per malformed row that a load set aside, over all time.
select
    source,
    release as date,  -- The release's date
    file,
    line,  -- Line number, from 1
    reason,  -- What is wrong with it
    text,  -- The start of the row
    release_line  -- The line of releases, for annotations and group terms
from store.rejected_rows
where _is_chosen(release_line)
