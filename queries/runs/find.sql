-- At most one row: the run of this name, else the newest that the name stands for.
from runs
where $name in (run, snapshot, 'latest')
order by run = $name desc, created_at desc
limit 1
