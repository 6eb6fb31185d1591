-- One row per part of a run's arrays.
select name, data from store.run_arrays where run = $run order by name, part
