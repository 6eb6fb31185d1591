-- One row per other origin among the groups releases, apart from the release being loaded.
select distinct origin
from store.releases
where source = 'groups' and release <> getvariable('release') and origin <> $origin
