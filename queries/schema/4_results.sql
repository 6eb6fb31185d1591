-- Snapshots and runs. The first column of each table is the key by which a result is stored.

create table if not exists store.snapshots (
    snapshot varchar, content_hash varchar, n_groups integer, n_unlabelled integer,
    n_genomes integer, n_terms integer,
    spec json,  -- the options and queries, as given
    releases json,  -- by source: date, whether it stood in, checksums
    profile varchar, simulated boolean, software varchar, created_at timestamp
);

create table if not exists store.snapshot_groups (
    snapshot varchar, position integer, group_id varchar, family varchar,
    profile blob,  -- one bit per genome, the first in the highest bit
    labels integer[],  -- positions in snapshot_terms
    name varchar
);

create table if not exists store.snapshot_genomes (
    snapshot varchar, position integer, genome varchar, taxon integer, name varchar,
    first_released date, tree_tip varchar, annotations bigint
);

create table if not exists store.snapshot_terms (
    snapshot varchar, position integer, term varchar, name varchar, aspect varchar, n_groups integer
);

-- The ontology above the snapshot's terms, up to the roots.
create table if not exists store.snapshot_edges (snapshot varchar, term varchar, parent varchar);

create table if not exists store.runs (
    run varchar, snapshot varchar, content_hash varchar, model varchar, trees integer, seed bigint,
    folds integer, n_groups integer, n_genomes integer, n_terms integer, n_unscored integer,
    mean_auprc double, pooled_auprc double, mean_prevalence double,
    mean_auprc_interpolated double, pooled_auprc_interpolated double,
    seconds double, software json, created_at timestamp, paper_auprc double, estimator varchar,
    teacher varchar
);

create table if not exists store.term_scores (
    run varchar, term varchar, prevalence double, auprc double, auprc_interpolated double,
    auprc_low double, auprc_high double, paper_auprc double
);

-- Each group's scores; and again, with `held_out`, where a model without its profile gave others.
create table if not exists store.run_scores (
    run varchar, position integer, held_out boolean, part integer,
    scores blob using compression uncompressed  -- one bit per term, set unless its score is 0; then those scores, as float32
);

create table if not exists store.run_curves (
    run varchar, term varchar, recall float[], precision float[]
);

create table if not exists store.run_calibration (
    run varchar, threshold double, n_predictions integer, precision double, testable boolean
);

create table if not exists store.top_predictions (
    run varchar, group_id varchar, term varchar, score float, precision float, bits float
);

-- Terms that a labelled group lacks, and the shares of its voters that have them on any evidence.
create table if not exists store.run_support (
    run varchar, position integer, terms integer[], shares float[]
);

-- A fitted model and its held-out scores, each array in NumPy's .npy format, cut into parts.
create table if not exists store.run_arrays (run varchar, name varchar, part integer, data blob);
