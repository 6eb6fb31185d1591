-- One row per line of a group that has several lines, in a file that gives each group one.
with repeated as (
    select group_id from staged_members group by group_id having min(line) < max(line)
),
contents as (
    select line, group_id, list_sort(list(distinct (genome, member))) as content
    from staged_members
    semi join repeated using (group_id)
    group by line, group_id
)
select
    line,
    group_id,
    line > min(line) over same_group as is_repeat,
    count(distinct content) over same_group > 1 as differs
from contents
window same_group as (partition by group_id)
order by line
