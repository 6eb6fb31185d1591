-- One row per evidence class: its annotations in the releases in force on two days.
select
    value,
    coalesce(sum(annotations) filter (release = _latest_release('goa', $before)), 0) as earlier,
    coalesce(sum(annotations) filter (release = _latest_release('goa', $after)), 0) as later
from store.annotation_counts
where dimension = 'evidence_class'
group by value
having earlier + later > 0
order by value
