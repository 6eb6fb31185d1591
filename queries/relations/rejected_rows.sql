-- One row per malformed row that a load set aside, over all time.
select
    source,
    release as date,  -- The release's date
    file,
    line,  -- Line number, from 1
    reason,  -- What is wrong with it
    text  -- The start of the row
from store.rejected_rows
