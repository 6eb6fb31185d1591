-- One row per cause. The `_iea` columns count the changes that rested on IEA rows alone.
select
    cause,
    count(*) filter (is_gained) as gained,
    count(*) filter (not is_gained) as lost,
    gained - lost as net,
    count(*) filter (is_gained and iea_only) as gained_iea,
    count(*) filter (not is_gained and iea_only) as lost_iea
from unnest(getvariable('causes')::varchar[]) with ordinality causes(cause, position)
left join changes using (cause)
group by cause, position
order by position
