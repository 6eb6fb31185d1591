-- One row: the release of groups in force, or null.
select _groups_release(_pinned_day())
