-- Let the vote see the members of the chosen groups from `low` to `high`, which are looked up once.
create or replace temp table chosen_members as
from _member_proteins_at(_pinned_day()) semi join chosen_groups using (group_no);

create temp macro _voting_proteins_at(as_of) as table
from chosen_members where group_no between getvariable('low') and getvariable('high');
