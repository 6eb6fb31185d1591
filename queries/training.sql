-- Training, and the scores that it stores.

-- name: scores
-- One row per part of the scores of $positions. With $held_out, those are taken where there are any.
select position, scores
from store.run_scores
where run = $run
    and position between $first and $last
    and position in (select unnest($positions))
    and held_out <= $held_out
qualify held_out = max(held_out) over (partition by position)
order by position, part

-- name: snapshot
-- At most one row: what a run needs to know of its snapshot.
select content_hash, simulated from store.snapshots where snapshot = $snapshot

-- name: size
-- One row: what the memory that training needs depends on.
select
    n_groups, n_genomes, n_terms,
    (select sum(n_groups) from store.snapshot_terms where snapshot = $snapshot) as n_labels,
    n_unlabelled
from store.snapshots
where snapshot = $snapshot
