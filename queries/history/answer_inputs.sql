-- One row per release that an answer for this day rests on.
select source, release, loaded_at, fingerprint, scope_taxon, scope_taxonomy
from releases_in_force_at($day) in_force
join store.releases r using (source)
cross join store.warehouse
where r.release = in_force.date
order by source
