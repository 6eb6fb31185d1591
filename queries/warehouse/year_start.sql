-- One row: the day that a year stands for.
select coalesce(
    min(release) filter (source = 'goa'),
    min(release) filter (source = 'group-terms'),
    make_date($year, 1, 1)
)
from store.releases
where release between make_date($year, 1, 1) and make_date($year, 12, 31)
