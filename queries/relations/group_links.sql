-- One row per link between groups of consecutive releases, and per group that is new or gone, over
-- all time. Groups are linked by the accessions that their members share.
select
    from_release as from_date,  -- The earlier groups release
    to_release as to_date,  -- The groups release after it
    earlier.group_id as from_group,  -- The group's id in the earlier release; null if it is new
    later.group_id as to_group,  -- The group's id in the later release; null if it is gone
    shared,  -- Members of the earlier group that the later one holds; null if linked by id
    link  -- continued, split, merged, new or gone
from _links_along((select list(release order by release) from store.releases where source = 'groups'))
left join store.groups earlier on earlier.release = from_release and earlier.group_no = from_group_no
left join store.groups later on later.release = to_release and later.group_no = to_group_no
