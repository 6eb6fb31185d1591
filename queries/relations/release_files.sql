-- One row per file of a release, over all time.
select
    source,
    release as date,  -- The release's date
    file,  -- The file's name
    bytes,  -- Its size
    sha256,  -- Its checksum
    line
from store.release_files
where _is_chosen(line)
