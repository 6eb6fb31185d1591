-- One row per fault in a versioned table.
with dates as (select release from store.releases where source = $source),
ordered as (
    select
        valid_from, valid_to,
        lag(coalesce(valid_to, 'infinity')) over (partition by {identity} order by valid_from) as previous_end,
        lag(valid_to) over (partition by {columns} order by valid_from) as same_fact_end
    from store.{table}
),
counted as (
    select
        count(*) filter (valid_from is null or valid_to <= valid_from) as "are empty or run backwards",
        count(*) filter (valid_from not in (from dates) or (valid_to is not null and valid_to not in (from dates)))
            as "start or end on a day without a release",
        count(*) filter (previous_end > valid_from) as "overlap another",
        count(*) filter (same_fact_end = valid_from) as "continue another, and should be one with it"
    from ordered
)
select n || ' intervals ' || fault
from counted unpivot (n for fault in (columns(*)))
where n > 0
