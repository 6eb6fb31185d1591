-- One row per group.
select
    group_id,  -- The group's id, meaningful inside its release only
    family,  -- The HOG that holds the group, where one is known
    name,  -- As loaded, else its members' commonest gene symbol
    description  -- As loaded, else its members' commonest protein name
from _groups_at(as_of)
left join (select group_no, name, description from _group_names_at(as_of)) using (group_no)
