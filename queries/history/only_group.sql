-- Let the rules see only the group `group_no` and its members' rows, for the rest of the session.
-- The rows are selected first, since an evidence condition may look at other proteins too.
create temp table own_members as
from _members_at(_pinned_day()) where group_no = getvariable('group_no');

create temp table own_proteins as
select distinct group_no, seat, genome_no, protein_key from _member_proteins_at(_pinned_day())
where group_no = getvariable('group_no');

set variable own_keys = (select coalesce(list(distinct protein_key), []) from own_proteins);

create temp table own_facts as
from _facts_at(_pinned_day()) where protein_key in getvariable('own_keys');

create temp table own_selected as
from _selected_at(_pinned_day()) where protein_key in getvariable('own_keys');

create temp macro _members_at(as_of) as table from own_members;
create temp macro _member_proteins_at(as_of) as table from own_proteins;
create temp macro _selected_at(as_of) as table from own_selected;
