-- A snapshot as two tables. Gives one row: its number of labels.
create table labels as
with all_labels as materialized (select group_id, term from elected('goa_2016'))
from all_labels
where term in (select term from all_labels group by term having count(*) >= 50);

create table profiles as select distinct group_id, genome from members;

select count(*) from labels;
