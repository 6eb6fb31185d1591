-- One row per day, up to the pinned one, on which annotations or group terms were released.
select distinct release
from store.releases
where source in ('goa', 'group-terms') and release <= _pinned_day()
order by release
