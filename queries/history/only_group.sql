-- Let the rules see only the group `group_no` and its members' rows, for the rest of the session.
-- An evidence set without a name is a condition, which may look at other proteins' rows too.
create temp table own_members as
from _members_at(_pinned_day()) where group_no = getvariable('group_no');

create temp table own_proteins as
select distinct group_no, seat, genome_no, protein_key from _member_proteins_at(_pinned_day())
where group_no = getvariable('group_no');

create temp table own_facts as from _facts_at(_pinned_day()) semi join own_proteins using (protein_key);

create temp macro _facts_at(as_of) as table
from own_facts where getvariable('evidence') is not null
union all
from vault.main._facts_at(as_of) where getvariable('evidence') is null;

create temp table own_selected as
from _selected_at(_pinned_day()) semi join own_proteins using (protein_key);

create temp macro _members_at(as_of) as table from own_members;
create temp macro _member_proteins_at(as_of) as table from own_proteins;
create temp macro _selected_at(as_of) as table from own_selected;

-- Planning the rules takes longer than running them on so few rows, so it is done once.
create temp table own_positive as from _positive_at(_pinned_day());
create temp macro _positive_at(as_of) as table from own_positive;
create temp table own_ballots as from _ballots_at(_pinned_day());
create temp macro _ballots_at(as_of) as table from own_ballots;
