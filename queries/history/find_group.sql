-- The number of the group with this id in the pinned release, if there is one.
select group_no from _groups_at(_pinned_day()) where group_id = $id
