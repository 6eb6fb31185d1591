-- One row per release and evidence class, or source of IEA rows. The lesser sources count as one.
with counts as (
    from annotation_counts where dimension in ('evidence_class', 'iea_source') and date <= _pinned_day()
),
leading_values as (
    select dimension, value from counts
    group by dimension, value
    qualify row_number() over (partition by dimension order by sum(annotations) desc, value) <= 6
)
select date, dimension, coalesce(l.value, 'others') as value, sum(annotations)::bigint as annotations
from counts
left join leading_values l using (dimension, value)
group by date, dimension, l.value
order by date, dimension, l.value
