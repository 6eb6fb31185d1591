-- One row per date for which a per-release table has rows, but no release is recorded.
select 'has rows for ' || release || ', which is not a loaded release'
from (select distinct release from store.{table})
anti join (select release from store.releases where source = $source) using (release)
