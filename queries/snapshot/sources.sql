-- One row per release in force, with its files' checksums.
select source, date::varchar, stands_in, map(list(file order by file, sha256), list(sha256 order by file, sha256))
from releases_in_force
join (select source, date, file, min(sha256) as sha256 from release_files group by all) using (source, date)
group by source, date, stands_in
order by source
