-- Stage one row per member of a block of OMA groups. A fingerprint never ends in a digit.
insert into staged_members
select line, group_id, left(member, 5), member
from (select line, fields[1] as group_id, unnest(fields[2:]) as member from block)
where right(member, 1) between '0' and '9'
