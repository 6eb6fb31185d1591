-- One row: whether this release is loaded, and the date of the one that follows it.
select count(*) filter (release = $release) > 0, min(release) filter (release > $release)
from store.releases
where source = $source
