-- One row per release that the report may draw on, with its files.
select source, date, rows_kept as rows, string_agg(file, ', ' order by file) as files, simulated
from releases
left join release_files using (source, date)
where date <= _pinned_day() or (source, date) in (select (source, date) from releases_in_force)
group by source, date, rows_kept, simulated
order by source, date
