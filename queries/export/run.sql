-- One row: a run, with the provenance of its snapshot.
select r.*, s.spec, s.releases, s.profile, s.simulated
from runs r
join snapshots s using (snapshot)
where run = $run
