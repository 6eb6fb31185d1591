-- Undo `vote_in_ranges` and `joins_as_written`.
drop macro table temp.main._voting_proteins_at;
drop table chosen_members;
reset disabled_optimizers;
