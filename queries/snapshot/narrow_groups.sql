-- Keep the groups that the user's query names.
delete from chosen_groups where not exists (from asked where asked.group_id = chosen_groups.group_id)
