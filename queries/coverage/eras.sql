-- One row per release of the ontology or of groups: the places in `batch` of the days that it serves.
select list(place - 1 order by place) as day_nos
from unnest(getvariable('batch')::date[]) with ordinality batch(day, place)
group by if($source = 'go', _go_release(day), _groups_release(day))
order by day_nos
