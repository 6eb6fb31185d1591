-- One row per notice on a release up to the pinned day, and per release that stands in.
select source, date, kind, message from notices where date <= _pinned_day()
union all
select source, date, 'stands in', 'is also used for the annotations before its date'
from releases_in_force_at((select min(date) from releases where source in ('goa', 'group-terms')))
where stands_in and source in ('go', 'groups')
order by source, date, kind, message
