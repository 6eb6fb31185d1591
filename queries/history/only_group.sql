-- Let the rules see only the group `group_no` and its members' rows, for the rest of the session.
create temp table own_members as
from _members_at(_pinned_day()) where group_no = getvariable('group_no');
create temp macro _members_at(as_of) as table from own_members;

create temp table own_accessions as
from _member_accessions_at(_pinned_day()) where group_no = getvariable('group_no');
create temp macro _member_accessions_at(as_of) as table from own_accessions;

create temp table own_proteins as
select distinct group_no, seat, genome_no, protein_key from _member_proteins_at(_pinned_day())
where group_no = getvariable('group_no');
create temp macro _member_proteins_at(as_of) as table from own_proteins;

create temp table own_facts as from _facts_at(_pinned_day()) semi join own_proteins using (protein_key);
create temp macro _facts_at(as_of) as table from own_facts;
