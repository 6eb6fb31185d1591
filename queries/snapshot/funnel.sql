-- One row: whether each step before the vote has anything, to explain a snapshot without labels.
select
    exists (from _selected_at(_pinned_day())),
    exists (from _positive_at(_pinned_day())),
    exists (from _ballots_at(_pinned_day()) semi join chosen_groups using (group_no))
