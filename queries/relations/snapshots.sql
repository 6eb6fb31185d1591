-- One row per snapshot.
select
    snapshot,  -- The snapshot's name
    n_groups,  -- Training rows: groups with at least one of its terms
    n_genomes,  -- Genomes in the profiles
    n_terms,  -- Terms to predict
    n_unlabelled,  -- Further groups, which only get predictions
    profile,  -- members, orthologs or homologs
    simulated,
    content_hash,  -- SHA-256 of its ids, profiles, labels and ontology
    spec,  -- The options and queries that defined it, as JSON
    releases,  -- Its source releases with their checksums, as JSON
    software,  -- The versions that made it
    created_at  -- In UTC
from store.snapshots
order by snapshot
