-- One row per distinct protein in a batch of pairs. A label is a name, and on a second line the
-- genome's number where the name of its file tells that.
create or replace temp table paired as
select
    code,
    split_part(label, chr(10), 1) as name,
    try_cast(split_part(label, chr(10), 2) as integer) as genome_no
from batch
