-- One row per group.
select
    group_id,  -- The group's id, meaningful inside its release only
    family  -- The HOG that holds the group, where one is known
from _groups_at(as_of)
