-- Number groups and members in the order of their names, so that the order of rows cannot matter.

-- One row per group.
create temp table numbered_groups as
select (row_number() over (order by group_id) - 1)::integer as group_no, group_id
from (select distinct group_id from staged_members);

-- One row per member.
create temp table numbered_members as
select
    group_no,
    (row_number() over (partition by group_no order by genome_no, member) - 1)::integer as seat,
    genome_no,
    member
from (
    select distinct group_no, genome_no, member
    from staged_members
    join numbered_groups using (group_id)
    join numbered_genomes using (genome)
    where member is not null
)
order by group_no, seat;

-- One row per member and name that other files may use: its id, or a FASTA header's first word.
create temp view member_names as
select member as name, group_no, seat, genome_no from numbered_members
union all
select split_part(member, ' ', 1), group_no, seat, genome_no
from numbered_members
where contains(member, ' ');
